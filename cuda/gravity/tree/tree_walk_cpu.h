#pragma once

#include "core/context.h"
#include "gravity/tree/gravity_nodes.h"

namespace kinema::host {

inline constexpr int mostTargetsPerGroup = 64;

/// Sums in an order that does not depend on the thread count.
template <class Real>
void walkTree(Context& context, const TreeWalk<Real>& walk);

}  // namespace kinema::host
