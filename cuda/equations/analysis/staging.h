// A pass reads only a sample's neighbours. So a derivative's operand that holds a derivative is stored by an
// earlier pass, and so is what a mean or a total is taken of.
#pragma once

#include "equations/graph.h"

namespace kinema::equations {

inline constexpr int mostStoredValues = 64;

struct StoredValue {
  Id value;
  /// Mean or Total if every sample is to be given that of the values; otherwise Stored.
  Op op;
  bool evolves;
  /// From 0. It reads only the values of lower levels.
  int level;
};

/// Replaces `roots`, of which some may be none, with nodes that read the values as Op::Stored. Throws Error
/// if there are too many.
std::vector<StoredValue> storeInnerValues(Graph& graph, std::vector<Id>& roots);

}  // namespace kinema::equations
