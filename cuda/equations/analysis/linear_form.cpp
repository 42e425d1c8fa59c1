#include "equations/analysis/linear_form.h"

namespace kinema::equations {
namespace {

/// The form of a node, given its operands' forms, of which at least one has a slope.
LinearForm linearFormOf(Graph& graph, const Node& node, const std::array<LinearForm, 4>& operands) {
  const auto& [a, b, c, d] = operands;
  const auto orZero = [&](Id id) { return id == none ? graph.number(0) : id; };
  const auto onBoth = [&](const auto& combine) {
    return LinearForm{combine(&LinearForm::constant), combine(&LinearForm::slope)};
  };
  const auto linearIn = [&](int n) {
    return onBoth([&](auto part) {
      Node copy = node;
      copy.operands[n] = operands[n].*part;
      return copy.operands[n] == none ? none : graph.add(copy);
    });
  };
  const auto joined = [&](Id test, const LinearForm& one, const LinearForm& other) {
    return onBoth([&](auto part) {
      if (one.*part == none && other.*part == none) return none;
      return test == none ? graph.apply(node.op, orZero(one.*part), orZero(other.*part))
                          : graph.apply(Op::If, test, orZero(one.*part), orZero(other.*part));
    });
  };
  switch (node.op) {
    case Op::Add:
    case Op::Subtract:
      return joined(none, a, b);
    case Op::Negate:
    case Op::Derivative:
    case Op::Laplacian:
    case Op::Mean:
    case Op::Total:
      return linearIn(0);
    default:
      break;
  }
  if ((node.op == Op::Multiply || node.op == Op::Divide) && b.slope == none) return linearIn(0);
  if ((node.op == Op::Multiply || node.op == Op::Diffuse) && a.slope == none) return linearIn(1);
  if (node.op == Op::If && a.slope == none) return joined(a.constant, b, c);
  return {none, none, false};
}

}  // namespace

LinearForm LinearForms::of(Id root) {
  const std::vector<bool> needed = graph_.neededBy({root});
  for (Id id = 0; id <= root; ++id) {
    if (!needed[id] || forms_.count(id) > 0) continue;
    const Node node = graph_[id];
    std::array<LinearForm, 4> operands{};
    bool hasSlope = false;
    bool isLinear = true;
    for (int n = 0; n < 4 && node.operands[n] != none; ++n) {
      operands[n] = forms_.at(node.operands[n]);
      hasSlope |= operands[n].slope != none;
      isLinear &= operands[n].isLinear;
    }
    const Id slope = variable_(id);
    forms_[id] = slope != none          ? LinearForm{none, slope}
                 : hasSlope && isLinear ? linearFormOf(graph_, node, operands)
                                        : LinearForm{id, none, isLinear};
  }
  return forms_.at(root);
}

}  // namespace kinema::equations
