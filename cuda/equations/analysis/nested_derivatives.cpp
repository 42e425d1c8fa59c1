#include "equations/analysis/nested_derivatives.h"

#include <utility>

#include "equations/analysis/structure.h"

namespace kinema::equations {
namespace {

/// Differentiates a flux along one axis, term by term.
class CompactDerivative {
public:
  CompactDerivative(Graph& graph, int axis) : graph_(graph), axis_(axis) {}

  /// None if no term of the flux has a slope along the axis as a factor.
  Id of(Id flux) {
    const Node node = graph_[flux];
    if (--visitsLeft_ < 0) return none;
    if (node.op == Op::Add || node.op == Op::Subtract) {
      const Id first = of(node.operands[0]);
      const Id second = of(node.operands[1]);
      if (first == none && second == none) return none;
      const auto orPlain = [&](Id found, Id term) {
        return found != none ? found : graph_.add({Op::Derivative, {term, none, none, none}, axis_});
      };
      return graph_.apply(node.op, orPlain(first, node.operands[0]), orPlain(second, node.operands[1]));
    }
    const auto [factor, value] = factorsOf(flux);
    return value == none ? none
                         : graph_.add({Op::Diffuse, {factor, value, none, none}, 0, variant::alongX + axis_});
  }

private:
  /// The c and the u of c*ddx(u); u is none for any other form.
  std::pair<Id, Id> factorsOf(Id term) {
    const Node node = graph_[term];
    if (node.op == Op::Derivative && node.index == axis_) return {graph_.number(1), node.operands[0]};
    const int candidates = node.op == Op::Multiply                          ? 2
                           : node.op == Op::Divide || node.op == Op::Negate ? 1
                                                                            : 0;
    for (int n = candidates - 1; n >= 0 && --visitsLeft_ >= 0; --n) {
      const auto [factor, value] = factorsOf(node.operands[n]);
      if (value == none) continue;
      Node rest = node;
      rest.operands[n] = factor;
      return {graph_.add(rest), value};
    }
    return {none, none};
  }

  Graph& graph_;
  const int axis_;
  int visitsLeft_ = 500;  ///< named parts can make an expression's tree vast
};

Id compacted(Graph& graph, const Node& outer) {
  const Id compact =
      outer.op == Op::Derivative ? CompactDerivative(graph, outer.index).of(outer.operands[0]) : none;
  return compact != none ? compact : graph.add(outer);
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
    const auto isFirst = [](const Node& inner) { return inner.op == Op::Derivative; };
    if (node.op == Op::Derivative && derivativeDepths(graph)[node.operands[0]] > 0 &&
        graph.reaching(isFirst)[node.operands[0]])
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
