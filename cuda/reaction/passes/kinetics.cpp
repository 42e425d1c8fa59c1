#include "reaction/passes/kinetics.h"

#include <numeric>

namespace kinema {

using namespace equations;

std::vector<Id> jacobianOf(Graph& graph, const std::vector<Id>& rates) {
  const int count = int(rates.size());
  ChainRule rule(graph);
  std::vector<Id> jacobian(rates.size() * rates.size());
  for (int g = 0; g < count; ++g) {
    const std::vector<Id> column = slopesOf(graph, rule, rates, [&](const Node& leaf) {
      return leaf.op == Op::Field && leaf.index == g ? rule.one() : none;
    });
    for (int f = 0; f < count; ++f) jacobian[f * count + g] = column[f];
  }
  return jacobian;
}

std::vector<Id> slopesInTime(Graph& graph, const Model& model, bool inputChanges) {
  ChainRule rule(graph);
  return slopesOf(graph, rule, model.rates, [&](const Node& leaf) {
    if (leaf.op == Op::Time) return rule.one();
    const bool changes =
        inputChanges && leaf.op == Op::Input && model.inputs[leaf.index].kind == Input::Kind::Array;
    return changes ? graph.leaf(Op::Input, leaf.index, variant::rateInTime) : none;
  });
}

KineticsMatrix::KineticsMatrix(Graph& graph, const Ids& jacobian, int count, Id time)
    : graph_(graph), rule_(graph), count_(count), time_(time) {
  const Id backward = graph.apply(Op::Negate, time);
  for (const Id slope : jacobian) entries_.push_back(rule_.product(backward, slope));
  for (int f = 0; f < count; ++f) at(f, f) = rule_.sum(rule_.one(), at(f, f));
  std::vector<int> left(count);
  std::iota(left.begin(), left.end(), 0);
  while (!left.empty()) {
    const int pivot = order_.emplace_back(cheapestPivot(left));
    left.erase(std::find(left.begin(), left.end(), pivot));
    if (at(pivot, pivot) != rule_.one())
      at(pivot, pivot) = graph.apply(Op::Divide, rule_.one(), at(pivot, pivot));
    for (const int row : left) {
      at(row, pivot) = rule_.product(at(row, pivot), at(pivot, pivot));
      for (const int column : left)
        at(row, column) = rule_.difference(at(row, column), rule_.product(at(row, pivot), at(pivot, column)));
    }
  }
}

// Markowitz's rule.
int KineticsMatrix::cheapestPivot(const std::vector<int>& left) {
  const auto fillOf = [&](int pivot) {
    int inRow = -1;
    int inColumn = -1;
    for (const int other : left) {
      inRow += at(pivot, other) != none ? 1 : 0;
      inColumn += at(other, pivot) != none ? 1 : 0;
    }
    return inRow * inColumn;
  };
  return *std::min_element(left.begin(), left.end(), [&](int a, int b) { return fillOf(a) < fillOf(b); });
}

KineticsMatrix::Ids KineticsMatrix::solve(Ids values) {
  const auto eliminate = [&](int row, int column) {
    values[row] = rule_.difference(values[row], rule_.product(at(row, column), values[column]));
  };
  for (int n = 0; n < count_; ++n) {
    for (int earlier = 0; earlier < n; ++earlier) eliminate(order_[n], order_[earlier]);
  }
  for (int n = count_ - 1; n >= 0; --n) {
    for (int later = n + 1; later < count_; ++later) eliminate(order_[n], order_[later]);
    values[order_[n]] = rule_.product(at(order_[n], order_[n]), values[order_[n]]);
  }
  return values;
}

// The time is one more field, whose rate is 1.
KineticsMatrix::Ids KineticsMatrix::tamed(const Ids& rates, const Ids& slopesInTime) {
  const auto solvedWithTime = [&](Ids values) {
    for (int f = 0; f < count_; ++f) values[f] = rule_.sum(values[f], rule_.product(time_, slopesInTime[f]));
    return solve(std::move(values));
  };
  Ids once = solvedWithTime(rates);
  const Ids twice = solvedWithTime(once);
  for (int f = 0; f < count_; ++f) {
    if (twice[f] != once[f]) once[f] = rule_.sum(once[f], rule_.difference(once[f], twice[f]));
  }
  return once;
}

Id KineticsMatrix::hasFastGrowth(const Ids& rates) {
  const Id zero = graph_.number(0);
  Id isOdd = zero;
  Id moves = zero;
  for (int f = 0; f < count_; ++f) {
    if (at(f, f) == rule_.one()) continue;
    const Id isNegative = graph_.apply(Op::Less, at(f, f), zero);
    isOdd = graph_.apply(Op::NotEqual, isOdd, isNegative);
    moves = graph_.apply(Op::If, rates[f], graph_.apply(Op::Max, moves, isNegative), moves);
  }
  return graph_.apply(Op::Multiply, isOdd, moves);
}

double costOfTaming(const Model& model) {
  // About what a derivative, and a stage's sums for one field, come to. An assessment takes about three times
  // the operations of a stage.
  constexpr double perDerivative = 12;
  constexpr double perField = 10;
  constexpr double mostOperations = 5000;
  Graph graph = model.graph;
  const auto operationsOf = [&](const std::vector<Id>& roots) {
    const std::vector<bool> needed = graph.neededBy(roots);
    double count = perField * double(roots.size());
    for (Id id = 0; id < graph.size(); ++id)
      count += !needed[id] ? 0 : isDerivative(graph[id].op) ? perDerivative : isFormula(graph[id].op) ? 1 : 0;
    return count;
  };
  const double plain = operationsOf(model.rates);
  if (plain > mostOperations) return infinity<double>;
  KineticsMatrix matrix(graph, jacobianOf(graph, model.rates), int(model.rates.size()), graph.leaf(Op::Time));
  const double tamed = operationsOf(matrix.tamed(model.rates, slopesInTime(graph, model, false)));
  return tamed > mostOperations ? infinity<double> : tamed / plain;
}

}  // namespace kinema
