#pragma once

#include "equations/model.h"

namespace kinema::equations {

/// Turns ddx(ddx(u)) and ddx(c*ddx(u)) into diffusion along that axis. Two central differences would skip
/// every other sample, and would not keep the total at a wall. For a grid that lies along the world's axes.
void useCompactStencils(Model& model);

/// A closed face sets a field's slope to 0, and says nothing of the slope of that slope. So a ddx of a
/// first derivative is one-sided there. So is any ddx in an output, which must show the slope that a flux or
/// a held value makes.
void useOneSidedDifferences(Model& model);

}  // namespace kinema::equations
