#include "equations/interpreter.h"

namespace kinema::equations {

std::vector<bool> uniformNodes(const Program& program) {
  std::vector<bool> isUniform;
  for (const Node& node : program.nodes) {
    const auto holds = [&](Id operand) { return operand == none || isUniform[operand]; };
    isUniform.push_back(
        node.op == Op::Uniform ||
        (isFormula(node.op) && std::all_of(node.operands.begin(), node.operands.end(), holds)));
  }
  return isUniform;
}

std::vector<int> assignBlocks(const Program& program) {
  const Id count = Id(program.nodes.size());
  std::vector<Id> lastUse(count, count);
  for (Id id = 0; id < count; ++id) {
    for (const Id operand : program.nodes[id].operands) {
      if (operand != none) lastUse[operand] = id;
    }
  }
  for (const auto* results : {&program.stores, &program.maxima}) {
    for (const Id id : *results) lastUse[id] = count;
  }
  const std::vector<bool> isUniform = uniformNodes(program);
  std::vector<int> blocks(count);
  std::vector<int> spare;
  int used = 0;
  for (Id id = 0; id < count; ++id) {
    // Uniforms are filled in only once, so no other node may use their blocks.
    if (spare.empty() || isUniform[id]) spare.push_back(used++);
    blocks[id] = spare.back();
    spare.pop_back();
    for (const Id operand : program.nodes[id].operands) {
      if (operand == none || lastUse[operand] != id || isUniform[operand]) continue;
      spare.push_back(blocks[operand]);
      lastUse[operand] = count;
    }
  }
  return blocks;
}

}  // namespace kinema::equations
