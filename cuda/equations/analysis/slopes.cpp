#include "equations/analysis/slopes.h"

namespace kinema::equations {

Id ChainRule::sum(Id a, Id b) {
  return a == none ? b : b == none ? a : graph_.apply(Op::Add, a, b);
}

Id ChainRule::difference(Id a, Id b) {
  return b == none ? a : a == none ? graph_.apply(Op::Negate, b) : graph_.apply(Op::Subtract, a, b);
}

Id ChainRule::product(Id a, Id b) {
  if (a == none || b == none) return none;
  return a == one_ ? b : b == one_ ? a : graph_.apply(Op::Multiply, a, b);
}

Id ChainRule::finite(Id value) {
  const Id isFinite = graph_.apply(Op::Less, graph_.apply(Op::Abs, value), graph_.number(infinity<double>));
  return graph_.apply(Op::If, isFinite, value, graph_.number(0));
}

Id ChainRule::of(Id id, const std::array<Id, 4>& slopes) {
  const Node node = graph_[id];
  const auto [a, b, c, d] = node.operands;
  const auto [da, db, dc, dd] = slopes;
  if (da == none && db == none && dc == none) return none;
  const auto chosen = [&](Id test, Id yes, Id no) {
    if (yes == none && no == none) return none;
    const Id zero = graph_.number(0);
    return graph_.apply(Op::If, test, yes == none ? zero : yes, no == none ? zero : no);
  };
  switch (node.op) {
    case Op::Add:
      return sum(da, db);
    case Op::Subtract:
      return difference(da, db);
    case Op::Negate:
      return difference(none, da);
    case Op::Multiply:
      return sum(product(b, da), product(a, db));
    case Op::Divide:
      return finite(graph_.apply(Op::Divide, difference(da, product(id, db)), b));
    case Op::If:
      return chosen(a, db, dc);
    case Op::Min:
    case Op::Max:
      return chosen(graph_.apply(Op::Equal, id, a), da, db);
    case Op::Power: {
      const Id lower = graph_.apply(Op::Power, a, graph_.apply(Op::Subtract, b, one_));
      return sum(product(finite(product(b, lower)), da),
                 product(finite(product(id, graph_.apply(Op::Ln, a))), db));
    }
    case Op::Atan2:
      return finite(graph_.apply(Op::Divide, difference(product(b, da), product(a, db)),
                                 sum(product(a, a), product(b, b))));
    default:
      return product(ofFunction(id), da);
  }
}

Id ChainRule::ofFunction(Id id) {
  const Id a = graph_[id].operands[0];
  const auto over = [&](double top, Id bottom) {
    return finite(graph_.apply(Op::Divide, graph_.number(top), bottom));
  };
  const Op op = graph_[id].op;
  switch (op) {
    case Op::Abs:
      return graph_.apply(Op::If, graph_.apply(Op::Less, a, graph_.number(0)), graph_.number(-1), one_);
    case Op::Sqrt:
      return over(0.5, id);
    case Op::Exp:
      return finite(id);
    case Op::Ln:
    case Op::Log10:
      return over(op == Op::Ln ? 1 : M_LOG10E, a);
    case Op::Sin:
      return graph_.apply(Op::Cos, a);
    case Op::Cos:
      return difference(none, graph_.apply(Op::Sin, a));
    case Op::Tan:
      return sum(one_, product(id, id));
    case Op::Asin:
    case Op::Acos:
      return over(op == Op::Asin ? 1 : -1, graph_.apply(Op::Sqrt, difference(one_, product(a, a))));
    case Op::Atan:
      return over(1, sum(one_, product(a, a)));
    case Op::Sinh:
    case Op::Cosh:
      return finite(graph_.apply(op == Op::Sinh ? Op::Cosh : Op::Sinh, a));
    case Op::Tanh:
      return difference(one_, product(id, id));
    case Op::Erf:
      return product(graph_.number(M_2_SQRTPI), graph_.apply(Op::Exp, difference(none, product(a, a))));
    default:  // piecewise constant
      return none;
  }
}

std::vector<Id> slopesOf(Graph& graph, ChainRule& rule, const std::vector<Id>& roots,
                         const std::function<Id(const Node&)>& slopeOfLeaf) {
  const std::vector<bool> needed = graph.neededBy(roots);
  std::vector<Id> slopes(needed.size(), none);
  for (Id id = 0; id < Id(needed.size()); ++id) {
    if (!needed[id]) continue;
    const Node node = graph[id];
    std::array<Id, 4> ofOperands = node.operands;
    for (Id& operand : ofOperands) operand = operand == none ? none : slopes[operand];
    slopes[id] = isFormula(node.op) ? rule.of(id, ofOperands) : slopeOfLeaf(node);
  }
  std::vector<Id> results;
  results.reserve(roots.size());
  for (const Id root : roots) results.push_back(slopes[root]);
  return results;
}

}  // namespace kinema::equations
