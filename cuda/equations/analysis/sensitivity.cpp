#include "equations/analysis/sensitivity.h"

#include "equations/analysis/structure.h"
#include "equations/program.h"

namespace kinema::equations {
namespace {

/// Arithmetic on bounds, in which `none` is 0.
class Bounds {
public:
  explicit Bounds(Graph& graph) : graph_(graph), zero_(graph.number(0)), one_(graph.number(1)) {}

  Id zero() const { return zero_; }

  /// The bound on the change of node `id`, given the bounds of its operands.
  Id of(Id id, const std::array<Id, 4>& moves) {
    const Node node = graph_[id];
    const auto [a, b, c, d] = node.operands;
    const auto [da, db, dc, dd] = moves;
    switch (node.op) {
      case Op::Add:
      case Op::Subtract:
      case Op::Min:
      case Op::Max:
      case Op::Negate:
      case Op::Abs:
      case Op::Sin:
      case Op::Cos:
        return sum(da, db);
      case Op::Multiply:
        return sum(times(b, da), times(a, db));
      case Op::Divide:
        return over(sum(da, times(id, db)), b);
      case Op::AddDifference:
        return sum(dd, sum(times(a, sum(db, dc)), times(apply(Op::Subtract, b, c), da)));
      case Op::If:
        return db == none && dc == none ? none : graph_.apply(Op::If, a, orZero(db), orZero(dc));
      case Op::Power:
        return sum(
            times(apply(Op::Multiply, b, apply(Op::Power, offCusp(a), apply(Op::Subtract, b, one_))), da),
            times(apply(Op::Multiply, id, apply(Op::Ln, offCusp(a))), db));
      case Op::Sqrt:
        return over(da, apply(Op::Sqrt, offCusp(a)));
      case Op::Exp:
        return times(id, da);
      case Op::Ln:
      case Op::Log10:
        return over(da, a);
      case Op::Tan:
        return times(graph_.apply(Op::MultiplyAdd, id, id, one_), da);
      case Op::Asin:
      case Op::Acos:
        return over(da, apply(Op::Sqrt, offCusp(apply(Op::Subtract, one_, square(a)))));
      case Op::Atan:
        return over(da, graph_.apply(Op::MultiplyAdd, a, a, one_));
      case Op::Atan2:
        return over(sum(times(b, da), times(a, db)), apply(Op::Add, square(a), square(b)));
      case Op::Sinh:
      case Op::Cosh:
        return times(apply(Op::Cosh, a), da);
      case Op::Tanh:
        return times(apply(Op::Subtract, one_, square(id)), da);
      case Op::Erf:
        return times(
            apply(Op::Multiply, graph_.number(M_2_SQRTPI), apply(Op::Exp, apply(Op::Negate, square(a)))), da);
      default:  // piecewise constant
        return none;
    }
  }

private:
  Id apply(Op op, Id a, Id b = none) { return graph_.apply(op, a, b); }
  Id square(Id a) { return apply(Op::Multiply, a, a); }
  Id orZero(Id bound) const { return bound == none ? zero_ : bound; }
  Id sum(Id a, Id b) { return a == none ? b : b == none ? a : apply(Op::Add, a, b); }
  Id times(Id factor, Id bound) {
    return bound == none ? none : apply(Op::Multiply, apply(Op::Abs, factor), bound);
  }
  Id over(Id bound, Id divisor) {
    return bound == none ? none : apply(Op::Divide, bound, apply(Op::Abs, divisor));
  }
  /// Keeps `a` away from 0. A root's slope is unbounded there, but over so short a range that it need not
  /// limit the step.
  Id offCusp(Id a) { return apply(Op::Add, apply(Op::Abs, a), graph_.number(1e-6)); }

  Graph& graph_;
  const Id zero_;
  const Id one_;
};

}  // namespace

std::vector<Id> sensitivities(Graph& graph, const std::vector<Id>& roots,
                              const std::function<Id(const Node&)>& disturbance) {
  const std::vector<bool> needed = graph.neededBy(roots);
  const std::vector<bool> readsAround =
      graph.reaching([](const Node& node) { return node.op == Op::Load && node.place != centre; });
  Bounds bounds(graph);
  std::vector<Id> moves(needed.size(), none);
  for (Id id = 0; id < Id(needed.size()); ++id) {
    // The direction of a gradient jumps where the gradient is 0. That is no stiffness, as no other jump is.
    if (!needed[id] || (readsAround[id] && isDirection(graph, id))) continue;
    const Node node = graph[id];
    std::array<Id, 4> operandMoves = node.operands;
    for (Id& operand : operandMoves) operand = operand == none ? none : moves[operand];
    moves[id] = isFormula(node.op) ? bounds.of(id, operandMoves) : disturbance(node);
  }
  std::vector<Id> results;
  results.reserve(roots.size());
  for (const Id root : roots)
    results.push_back(root == none || moves[root] == none ? bounds.zero() : moves[root]);
  return results;
}

}  // namespace kinema::equations
