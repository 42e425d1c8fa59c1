#include "equations/graph.h"

namespace kinema::equations {

Id Graph::number(double value) {
  nodes_.emplace_back().number = value;
  return size() - 1;
}

Id Graph::add(const Node& node) {
  if (node.op == Op::Number) return number(node.number);
  bool isConstant = isFormula(node.op);
  std::array<double, 4> values{};
  for (int n = 0; n < 4 && node.operands[n] != none; ++n) {
    isConstant &= nodes_[node.operands[n]].op == Op::Number;
    values[n] = nodes_[node.operands[n]].number;
  }
  if (isConstant) {
    double result = 0;
    withFormula<double>(node.op, [&](auto formula) { result = std::apply(formula, values); });
    return number(result);
  }
  const auto [entry, isNew] = known_.try_emplace({node.op, node.operands, node.index, node.place}, size());
  if (isNew) nodes_.push_back(node);
  return entry->second;
}

std::vector<bool> Graph::neededBy(const std::vector<Id>& roots) const {
  std::vector<bool> needed(nodes_.size());
  for (const Id root : roots) {
    if (root != none) needed[root] = true;
  }
  for (Id id = size() - 1; id >= 0; --id) {
    for (const Id operand : nodes_[id].operands) {
      if (needed[id] && operand != none) needed[operand] = true;
    }
  }
  return needed;
}

std::vector<bool> Graph::reaching(const std::function<bool(const Node&)>& accept) const {
  std::vector<bool> reaches(nodes_.size());
  for (Id id = 0; id < size(); ++id) {
    reaches[id] = accept(nodes_[id]);
    for (const Id operand : nodes_[id].operands)
      reaches[id] = reaches[id] || (operand != none && reaches[operand]);
  }
  return reaches;
}

Id Translator::operator()(Id root) {
  if (root == none) return none;
  for (std::vector<Id> path{root}; !path.empty();) {
    const Id id = path.back();
    Node node = from_[id];
    for (Id& operand : node.operands) {
      if (operand == none || copies_[id] != none || (reach_ == Reach::Formulas && !isFormula(node.op)))
        continue;
      if (copies_[operand] == none) path.push_back(operand);
      operand = copies_[operand];
    }
    if (path.back() != id) continue;
    if (copies_[id] == none)
      copies_[id] = isFormula(node.op) || node.op == Op::Number ? to_.add(node) : leaf_(node);
    path.pop_back();
  }
  return copies_[root];
}

}  // namespace kinema::equations
