#pragma once

#include "math/interpolation.h"

namespace kinema::bench {

/// RK4 in a periodic cube, one thread a particle, through a texture. Positions are three floats, in cells.
void textbookParticles(Texture velocity, int size, const float* from, float* to, int count, int steps);

}  // namespace kinema::bench
