#include "equations/structure.h"

#include <algorithm>

namespace kinema::equations {

bool ratesSwitch(const Model& model) {
  constexpr Op switches[] = {Op::Less, Op::LessOrEqual, Op::Floor, Op::Ceil, Op::Min, Op::Max};
  const std::vector<bool> needed = model.graph.neededBy(model.rates);
  std::vector<bool> evolves(needed.size());
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    evolves[id] =
        node.op == Op::Field || std::any_of(node.operands.begin(), node.operands.end(),
                                            [&](Id operand) { return operand != none && evolves[operand]; });
    if (needed[id] && evolves[id] && std::count(std::begin(switches), std::end(switches), node.op) > 0)
      return true;
  }
  return false;
}

bool onlyDiffuses(const Model& model, int field) {
  const Graph& graph = model.graph;
  std::vector<bool> diffuses(graph.size());
  for (Id id = 0; id <= model.rates[field]; ++id) {
    const Op op = graph[id].op;
    const auto [a, b, c, d] = graph[id].operands;
    const auto isField = [&](Id operand) {
      return graph[operand].op == Op::Field && graph[operand].index == field;
    };
    diffuses[id] = (op == Op::Number && graph[id].number == 0) || (op == Op::Laplacian && isField(a)) ||
                   (op == Op::Diffuse && isField(b)) ||
                   (op == Op::Multiply && (diffuses[a] || diffuses[b])) ||
                   (op == Op::Divide && diffuses[a]) || (op == Op::Add && diffuses[a] && diffuses[b]);
  }
  return diffuses[model.rates[field]];
}

}  // namespace kinema::equations
