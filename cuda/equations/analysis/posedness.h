// An equation is ill posed if ripples grow the faster the finer they are. Its highest derivatives decide
// that.
#pragma once

#include "equations/model.h"

namespace kinema::equations {

/// Fills in the model's `rippleGrowths` and `rigidities`, for ripples along each of these world axes, and
/// between two of them. A growth is negative where the ripples decay.
void analyseRipples(Model& model, const std::vector<int>& worldAxes);

}  // namespace kinema::equations
