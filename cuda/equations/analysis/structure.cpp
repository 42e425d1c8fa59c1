#include "equations/analysis/structure.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kinema::equations {

std::vector<bool> evolvingNodes(const Graph& graph) {
  return graph.reaching([](const Node& node) {
    return node.op == Op::Field || (node.op == Op::Stored && node.place == variant::evolving);
  });
}

bool isDirection(const Graph& graph, Id id) {
  return graph[id].op == Op::Atan2 ||
         (graph[id].op == Op::Atan && graph[graph[id].operands[0]].op == Op::Divide);
}

std::vector<int> derivativeDepths(const Graph& graph) {
  std::vector<int> depths(graph.size());
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (node.op == Op::Mean || node.op == Op::Total) continue;
    for (const Id operand : node.operands)
      depths[id] = std::max(depths[id], operand == none ? 0 : depths[operand]);
    depths[id] += isDerivative(node.op) ? 1 : 0;
  }
  return depths;
}

int derivativeDepth(const Graph& graph, const std::vector<Id>& roots) {
  const std::vector<bool> needed = graph.neededBy(roots);
  const std::vector<int> depths = derivativeDepths(graph);
  int deepest = 0;
  for (Id id = 0; id < graph.size(); ++id) deepest = std::max(deepest, needed[id] ? depths[id] : 0);
  return deepest;
}

int fourthOrderCount(const Model& model) {
  return int(
      std::count_if(model.rigidities.begin(), model.rigidities.end(), [](Id id) { return id != none; }));
}

bool ratesHaveSums(const Model& model) {
  const std::vector<bool> hasSum =
      model.graph.reaching([](const Node& node) { return node.op == Op::Mean || node.op == Op::Total; });
  return std::any_of(model.rates.begin(), model.rates.end(), [&](Id rate) { return hasSum[rate]; });
}

bool ratesSwitch(const Model& model) {
  constexpr Op switches[] = {Op::Less, Op::LessOrEqual, Op::Floor, Op::Ceil, Op::Min, Op::Max,
                             Op::Abs,  Op::Exp,         Op::Cosh,  Op::Tanh, Op::Erf, Op::Power};
  const std::vector<bool> needed = model.graph.neededBy(model.rates);
  const std::vector<bool> evolves = evolvingNodes(model.graph);
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    if (needed[id] && evolves[id] && std::count(std::begin(switches), std::end(switches), node.op) > 0)
      return true;
  }
  return false;
}

bool startsAtRandom(const Model& model, int field) {
  const std::vector<bool> needed = model.graph.neededBy({model.initialValues[field]});
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    if (needed[id] && node.op == Op::Input && model.inputs[node.index].kind == Input::Kind::Random)
      return true;
  }
  return false;
}

std::optional<double> linearRateOf(const Model& model, int field) {
  const Graph& graph = model.graph;
  // For each node, k if it is k times the field plus diffusion of the field, or else NaN.
  constexpr double other = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> rates(graph.size(), other);
  const auto isField = [&](Id id) { return graph[id].op == Op::Field && graph[id].index == field; };
  const auto numberIn = [&](Id id) { return graph[id].op == Op::Number ? graph[id].number : other; };
  for (Id id = 0; id <= model.rates[field]; ++id) {
    const Op op = graph[id].op;
    const auto [a, b, c, d] = graph[id].operands;
    if (isField(id)) rates[id] = 1;
    if (numberIn(id) == 0 || (op == Op::Laplacian && isField(a)) || (op == Op::Diffuse && isField(b)))
      rates[id] = 0;
    if (op == Op::Negate) rates[id] = -rates[a];
    if (op == Op::Add) rates[id] = rates[a] + rates[b];
    if (op == Op::Subtract) rates[id] = rates[a] - rates[b];
    if (op == Op::Divide) rates[id] = rates[a] == 0 ? 0 : rates[a] / numberIn(b);
    if (op == Op::Multiply) {
      const auto [term, factor] = std::isnan(rates[a]) ? std::pair(b, a) : std::pair(a, b);
      rates[id] = rates[term] == 0 ? 0 : rates[term] * numberIn(factor);
    }
  }
  const double rate = rates[model.rates[field]];
  return std::isnan(rate) ? std::nullopt : std::optional(rate);
}

}  // namespace kinema::equations
