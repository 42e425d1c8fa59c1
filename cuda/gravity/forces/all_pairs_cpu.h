#pragma once

#include "core/context.h"
#include "gravity/forces/gravity.h"

namespace kinema::host {

/// Sums every pair, in an order that does not depend on the thread count.
template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem);

}  // namespace kinema::host
