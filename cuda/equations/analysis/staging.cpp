#include "equations/analysis/staging.h"

#include "core/error.h"
#include "equations/analysis/structure.h"

namespace kinema::equations {

std::vector<StoredValue> storeInnerValues(Graph& graph, std::vector<Id>& roots) {
  const std::vector<bool> needed = graph.neededBy(roots);
  const std::vector<bool> evolves = evolvingNodes(graph);
  const std::vector<int> depths = derivativeDepths(graph);
  const Id count = graph.size();
  std::vector<bool> isInner(count);
  for (Id id = 0; id < count; ++id) {
    for (const Id operand : graph[id].operands) {
      if (needed[id] && isDerivative(graph[id].op) && operand != none && depths[operand] > 0)
        isInner[operand] = true;
    }
  }

  std::vector<StoredValue> stored;
  std::vector<Id> moved(count, none);
  std::vector<int> levels(count);
  for (Id id = 0; id < count; ++id) {
    if (!needed[id]) continue;
    Node node = graph[id];
    for (Id& operand : node.operands) {
      if (operand == none) continue;
      levels[id] = std::max(levels[id], levels[operand]);
      operand = moved[operand];
    }
    const bool isSum = node.op == Op::Mean || node.op == Op::Total;
    moved[id] = isSum ? node.operands[0] : node.op == Op::Number ? id : graph.add(node);
    if (!isSum && !isInner[id]) continue;
    if (stored.size() == mostStoredValues) {
      throw Error("Equations has over ", mostStoredValues,
                  " means, totals and derivatives of derivatives. Gather some into one, as in mean(a + b).");
    }
    stored.push_back({moved[id], isSum ? node.op : Op::Stored, evolves[id], levels[id]++});
    moved[id] = graph.leaf(Op::Stored, int(stored.size()) - 1, evolves[id] ? variant::evolving : 0);
  }
  for (Id& root : roots) root = root == none ? none : moved[root];
  return stored;
}

}  // namespace kinema::equations
