#pragma once

#include "equations/graph.h"

namespace kinema::equations {

/// A node as `constant` + `slope` times a variable. Either is none for 0.
struct LinearForm {
  Id constant = none;
  Id slope = none;
  bool isLinear = true;
};

/// Splits the nodes of a graph, and adds their parts to it.
class LinearForms {
public:
  /// Gives a variable's slope, and none for any other node. If that is 1, the variable must not be inside a
  /// derivative or a mean. If it is the variable itself, a form's `slope` is all the terms that hold one.
  using Variable = std::function<Id(Id)>;

  LinearForms(Graph& graph, Variable variable) : graph_(graph), variable_(std::move(variable)) {}

  LinearForm of(Id root);

private:
  Graph& graph_;
  Variable variable_;
  std::map<Id, LinearForm> forms_;
};

}  // namespace kinema::equations
