#pragma once

#include "advection/tracing/estimated_paths.h"
#include "core/context.h"

namespace kinema::device {

/// Runs `paths` in the flow that lies `weight` of the way from its velocity to `later`, without storing that
/// flow. For a grid that suitsFusedCorrection. Returns whether any path is in doubt.
template <Sampling Mode>
bool probeBetween(Context& context, const ProbePaths<float, Mode, false>& paths,
                  const std::array<const float*, 3>& later, float weight);

}  // namespace kinema::device
