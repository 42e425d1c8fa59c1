// Exact derivatives of expressions, as further expressions. A slope of 0 is none.
#pragma once

#include "equations/graph.h"

namespace kinema::equations {

class ChainRule {
public:
  explicit ChainRule(Graph& graph) : graph_(graph), one_(graph.number(1)) {}

  /// The slope of a variable with respect to itself.
  Id one() const { return one_; }
  /// The slope of a typed formula, given those of its operands. At a jump, or where the slope is infinite, it
  /// is 0.
  Id of(Id id, const std::array<Id, 4>& slopes);

  Id sum(Id a, Id b);
  Id difference(Id a, Id b);
  Id product(Id a, Id b);

private:
  /// The slope of a formula of one operand.
  Id ofFunction(Id id);
  Id finite(Id value);

  Graph& graph_;
  const Id one_;
};

/// The slope of each root, given that of each node that is no formula.
std::vector<Id> slopesOf(Graph& graph, ChainRule& rule, const std::vector<Id>& roots,
                         const std::function<Id(const Node& leaf)>& slopeOfLeaf);

}  // namespace kinema::equations
