#include "equations/interpreter.h"

namespace kinema::equations {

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
  std::vector<int> blocks(count);
  std::vector<int> spare;
  int used = 0;
  for (Id id = 0; id < count; ++id) {
    // Uniforms are filled in only once, so no other node may use their blocks.
    if (spare.empty() || program.nodes[id].op == Op::Uniform) spare.push_back(used++);
    blocks[id] = spare.back();
    spare.pop_back();
    for (const Id operand : program.nodes[id].operands) {
      if (operand == none || lastUse[operand] != id || program.nodes[operand].op == Op::Uniform) continue;
      spare.push_back(blocks[operand]);
      lastUse[operand] = count;
    }
  }
  return blocks;
}

}  // namespace kinema::equations
