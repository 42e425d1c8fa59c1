#include "equations/analysis/nested_derivatives.h"

#include <utility>

#include "equations/analysis/linear_form.h"
#include "equations/analysis/structure.h"

namespace kinema::equations {
namespace {

/// The only derivative that `root` needs; none if it has none, or several.
Id loneDerivativeIn(const Graph& graph, Id root) {
  const std::vector<bool> needed = graph.neededBy({root});
  Id found = none;
  for (Id id = 0; id <= root; ++id) {
    if (!needed[id]) continue;
    if (graph[id].op == Op::Mean || graph[id].op == Op::Total) {
      if (found != none && graph.neededBy({id})[found]) return none;
    } else if (isDerivative(graph[id].op) && std::exchange(found, id) != none) {
      return none;
    }
  }
  return found;
}

Id compacted(Graph& graph, const Node& outer) {
  const Id found = outer.op == Op::Derivative ? loneDerivativeIn(graph, outer.operands[0]) : none;
  if (found == none || graph[found].op != Op::Derivative || graph[found].index != outer.index)
    return graph.add(outer);
  const Id value = graph[found].operands[0];
  const LinearForm form =
      LinearForms(graph, [&](Id id) { return id == found ? graph.number(1) : none; }).of(outer.operands[0]);
  if (!form.isLinear) return graph.add(outer);
  const Id spread =
      graph.add({Op::Diffuse, {form.slope, value, none, none}, 0, variant::alongX + outer.index});
  if (form.constant == none) return spread;
  Node rest = outer;
  rest.operands[0] = form.constant;
  return graph.apply(Op::Add, spread, graph.add(rest));
}

/// Rewrites the expressions whose derivatives nest.
void rewriteNested(Model& model, const Translator::Leaf& rewrite) {
  Translator rewritten(model.graph, model.graph, rewrite);
  for (std::vector<Id>* roots : {&model.rates, &model.kicks, &model.outputs, &model.initialValues}) {
    if (derivativeDepth(model.graph, *roots) < 2) continue;
    for (Id& root : *roots) root = rewritten(root);
  }
}

}  // namespace

void useCompactStencils(Model& model) {
  rewriteNested(model, [&](const Node& node) { return compacted(model.graph, node); });
}

void useOneSidedDifferences(Model& model) {
  Graph& graph = model.graph;
  rewriteNested(model, [&](Node node) {
    if (node.op == Op::Derivative && derivativeDepths(graph)[node.operands[0]] > 0)
      node.place = variant::oneSided;
    return graph.add(node);
  });
  Translator inOutputs(graph, graph, [&](Node node) {
    if (node.op == Op::Derivative) node.place = variant::oneSided;
    return graph.add(node);
  });
  for (Id& output : model.outputs) output = inOutputs(output);
}

}  // namespace kinema::equations
