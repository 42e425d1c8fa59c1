#pragma once

#include "core/context.h"
#include "gravity/tree/gravity_nodes.h"

namespace kinema::device {

/// One for each lane of a warp.
inline constexpr int mostTargetsPerGroup = 32;

/// Sums in an order that depends only on the tree and the groups.
template <class Real>
void walkTree(Context& context, const TreeWalk<Real>& walk);

}  // namespace kinema::device
