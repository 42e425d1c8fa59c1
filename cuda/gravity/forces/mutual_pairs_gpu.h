#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/forces/gravity.h"

namespace kinema::device {

/// With fewer bodies, the tiles are too coarse to load a card evenly.
inline constexpr std::int64_t fewestMutualBodies = 1 << 16;

/// The field at each source from all the others, with each pair's distance worked out once. It keeps within
/// allPairsScratchBytes.
template <class Real>
void sumMutualPairs(Context& context, const GravityProblem<Pull<Real>>& problem);

}  // namespace kinema::device
