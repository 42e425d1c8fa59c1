#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/forces/gravity.h"

namespace kinema::device {

/// Sums every pair, in an order that depends only on the counts and the card.
template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem);

/// The peak scratch memory of sumAllPairs.
std::int64_t allPairsScratchBytes(std::int64_t targetCount, std::int64_t sourceCount,
                                  std::int64_t fieldBytes);

}  // namespace kinema::device
