// Properties of a model that follow from the form of its equations.
#pragma once

#include <optional>

#include "equations/model.h"

namespace kinema::equations {

/// For each node, whether it depends on a field.
std::vector<bool> evolvingNodes(const Graph& graph);

/// What a derivative differentiates: the u of diffuse(c, u).
inline Id operandOf(const Node& derivative) {
  return derivative.operands[derivative.op == Op::Diffuse ? 1 : 0];
}

/// Whether a node is atan2(b, a) or atan(b/a).
bool isDirection(const Graph& graph, Id id);

/// For each node, how deep its derivatives nest. A mean or a total is a number, and has none.
std::vector<int> derivativeDepths(const Graph& graph);
/// The deepest of any node that the roots need.
int derivativeDepth(const Graph& graph, const std::vector<Id>& roots);

/// How many fields' rates have their own field's fourth derivative. Call after analyseRipples.
int fourthOrderCount(const Model& model);

/// Whether a rate has a mean or a total.
bool ratesHaveSums(const Model& model);

/// Whether a rate has a threshold, a kink or a peak in a field, which a long step could pass unseen.
bool ratesSwitch(const Model& model);

/// Whether a field's initial value calls random().
bool startsAtRandom(const Model& model, int field);

/// The number k, if a field's rate is its own diffusion plus k times itself.
std::optional<double> linearRateOf(const Model& model, int field);

}  // namespace kinema::equations
