#include "equations/analysis/domain.h"

#include <algorithm>

#include "equations/analysis/structure.h"

namespace kinema::equations {

std::vector<Id> Domain::lower(const Graph& typed, const std::vector<Id>& roots) {
  const std::vector<bool> needed = typed.neededBy(roots);
  std::vector<Id> differentiated;
  for (Id id = 0; id < typed.size(); ++id) {
    if (!needed[id] || isFormula(typed[id].op)) continue;
    const auto& operands = typed[id].operands;
    std::copy_if(operands.begin(), operands.end(), std::back_inserter(differentiated),
                 [](Id operand) { return operand != none; });
  }
  const std::vector<bool> neededAround = typed.neededBy(differentiated);

  std::vector<Values> lowered(typed.size());
  const std::vector<int> places = neighbours();
  const std::vector<bool> evolves = evolvingNodes(typed);
  for (Id id = 0; id < typed.size(); ++id) {
    if (!needed[id]) continue;
    const Node& node = typed[id];
    const auto [a, b, c, d] = node.operands;
    const int along = node.place - variant::alongX;
    const auto at = [&](int place) {
      if (node.op == Op::Number) return graph_.number(node.number);
      if (!isFormula(node.op)) return leafAt(node, place);
      Node moved = node;
      for (Id& operand : moved.operands) operand = operand == none ? none : lowered[operand][place];
      return graph_.add(moved);
    };
    const Id own = node.op == Op::Laplacian ? diffusion(lowered[a], nullptr, false, along)
                   : node.op == Op::Diffuse
                       ? diffusion(lowered[b], &lowered[a], evolves[a] || along >= 0, along)
                   : node.op == Op::Derivative
                       ? derivative(lowered[a], node.index, evolves[a] && node.place != variant::oneSided)
                       : at(centre);
    lowered[id][centre] = own;
    if (!neededAround[id]) continue;
    for (const int place : places) lowered[id][place] = node.op == Op::Number ? own : at(place);
  }
  std::vector<Id> results;
  results.reserve(roots.size());
  for (const Id root : roots) results.push_back(root == none ? none : lowered[root][centre]);
  return results;
}

}  // namespace kinema::equations
