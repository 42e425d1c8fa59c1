// The part of the other ranks' trees that this rank's bodies need (Warren and Salmon's locally essential
// tree).
#pragma once

#include <vector>

#include "gravity/tree/gravity_tree.h"

namespace kinema {

/// Collective. `own` is this rank's tree, and `boxes` hold all its targets between them. The result is on
/// the device, and serves only targets within those boxes. Either tree may have no leaves.
template <class Real>
TreeNodes exchangeEssentialTrees(Context& context, const TreeNodes& own,
                                 const std::vector<BodyBox<Real>>& boxes);

}  // namespace kinema
