#pragma once

#include <cstdint>

#include "math/gravity.h"
#include "runtime/context.h"

namespace kinema::device {

/// Sums every pair, in an order that depends only on the counts and the card.
template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem);

/// The most fields that sumAllPairs holds as scratch for this many bodies.
std::int64_t allPairsScratchFields(std::int64_t count);

}  // namespace kinema::device
