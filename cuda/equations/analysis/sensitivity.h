#pragma once

#include <functional>

#include "equations/graph.h"

namespace kinema::equations {

/// For each root, a node that bounds its change, to first order, when each leaf changes by at most
/// `disturbance(leaf)`, which is `none` for a fixed leaf. For a rate this is at least the sum of magnitudes
/// in its row of the Jacobian, so the largest result bounds every eigenvalue (Gershgorin).
std::vector<Id> sensitivities(Graph& graph, const std::vector<Id>& roots,
                              const std::function<Id(const Node& leaf)>& disturbance);

}  // namespace kinema::equations
