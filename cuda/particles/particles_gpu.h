#pragma once

#include <cstdint>

#include "core/context.h"

namespace kinema::device {

/// Runs `operation(index)` for each index below `count`. `work` is what one costs, in grid samples visited,
/// and `handicap` is from launchHandicap.
template <class Operation>
void forEachParticle(Context& context, std::int64_t count, const Operation& operation, double work,
                     double handicap);

}  // namespace kinema::device
