#pragma once

#include <vector>

#include "equations/graph.h"

namespace kinema::equations {

/// A node for the fastest rate at which a field multiplies at a sample, however small it is there: by its own
/// reaction, or in a loop with other fields. It is 0 if none does. Field f is plane f, and `bounds` are
/// bounds on the rates' slopes. A value under `tiny` counts as 0.
Id growthRate(Graph& graph, const std::vector<Id>& rates, const std::vector<Id>& bounds, double tiny);

}  // namespace kinema::equations
