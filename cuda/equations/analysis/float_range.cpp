#include "equations/analysis/float_range.h"

#include <algorithm>
#include <cfloat>
#include <iomanip>

#include "core/error.h"

namespace kinema::equations {
namespace {

double inFloatRange(double value) {
  return std::abs(value) < FLT_MIN ? 0 : std::abs(value) > FLT_MAX ? value * infinity<double> : value;
}

/// Evaluates every node, and passes each result through `limit`. A derivative is estimated as if neighbouring
/// samples differed by the whole value.
template <class Limit>
std::vector<double> evaluate(const Graph& graph, const Probe& probe, const Limit& limit) {
  std::vector<double> values(graph.size());
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    std::array<double, 4> in{};
    for (int n = 0; n < 4 && node.operands[n] != none; ++n) in[n] = values[node.operands[n]];
    const auto perLength = [&](double value, int power) {
      return limit(value * limit(std::pow(probe.spacing, -power)));
    };
    double value = node.op == Op::Time         ? probe.time
                   : node.op == Op::Field      ? probe.fields[node.index]
                   : node.op == Op::Input      ? probe.inputs[node.index]
                   : node.op == Op::Derivative ? perLength(in[0], 1)
                   : node.op == Op::Laplacian  ? perLength(in[0], 2)
                   : node.op == Op::Diffuse    ? in[0] * perLength(in[1], 2)
                   : node.operands[0] != none  ? in[0]
                                               : node.number;
    withFormula<double>(node.op, [&](auto formula) { value = std::apply(formula, in); });
    values[id] = limit(value);
  }
  return values;
}

}  // namespace

bool isSafeFloat(double value) {
  return value == 0 || (std::abs(value) >= smallestSafeFloat && std::abs(value) <= largestSafeFloat);
}

std::string whyNumbersNeedDouble(const Model& model) {
  std::vector<Id> roots = model.rates;
  for (const std::vector<Id>* more : {&model.initialValues, &model.kicks, &model.outputs})
    roots.insert(roots.end(), more->begin(), more->end());
  const std::vector<bool> needed = model.graph.neededBy(roots);
  std::vector<double> numbers;
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    if (!needed[id] || node.op != Op::Number || !std::isfinite(node.number)) continue;
    if (!isSafeFloat(node.number))
      return concat("the number ", node.number, " is beyond the range of Single");
    numbers.push_back(std::abs(node.number));
  }
  std::sort(numbers.begin(), numbers.end());
  // Two numbers this close were meant to differ, as in a test of chaos.
  const auto close = std::adjacent_find(numbers.begin(), numbers.end(), [](double one, double next) {
    return next - one > 1e-14 * next && next - one < 2e-5 * next;
  });
  if (close == numbers.end()) return "";
  return concat(std::setprecision(15), "the numbers ", close[0], " and ", close[1],
                " are too close for Single");
}

std::vector<double> lostToFloatRange(const Model& model, const std::vector<Id>& roots, const Probe& probe) {
  const std::vector<double> exact = evaluate(model.graph, probe, [](double value) { return value; });
  const std::vector<double> limited = evaluate(model.graph, probe, inFloatRange);
  std::vector<double> lost;
  for (const Id root : roots) {
    const double change =
        std::isfinite(limited[root]) ? std::abs(exact[root] - limited[root]) : infinity<double>;
    lost.push_back(std::isfinite(exact[root]) ? change : 0);
  }
  return lost;
}

}  // namespace kinema::equations
