#pragma once

#include <functional>

#include "equations/graph.h"

namespace kinema::equations {

/// For each root, a node that bounds how far it moves, to first order, when each leaf moves by at most
/// `disturbance(leaf)`, which is `none` for a leaf that stays. For a rate this is its row's sum of
/// magnitudes in the Jacobian, or more: so the largest bounds every eigenvalue.
std::vector<Id> sensitivities(Graph& graph, const std::vector<Id>& roots,
                              const std::function<Id(const Node& leaf)>& disturbance);

}  // namespace kinema::equations
