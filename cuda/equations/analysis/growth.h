#pragma once

#include <vector>

#include "equations/graph.h"

namespace kinema::equations {

/// The place of a Load whose plane holds a derivative of the fields, which is transport and no reaction.
inline constexpr int transported = -2;

/// A node for the fastest exponential growth rate of any field at a sample, however small the field is there:
/// by its own reaction, or in a feedback loop with other fields. It is 0 if no field grows. Field f is plane
/// f, and `bounds` are bounds on the rates' slopes. A value under `tiny` counts as 0.
Id growthRate(Graph& graph, const std::vector<Id>& rates, const std::vector<Id>& bounds, double tiny);

}  // namespace kinema::equations
