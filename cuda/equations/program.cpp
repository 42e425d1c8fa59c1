#include "equations/program.h"

#include <algorithm>

#include "core/error.h"

namespace kinema::equations {

Program::Program(const Graph& graph, std::vector<Id> graphStores, std::vector<Id> graphMaxima,
                 int uniformCount, const char* property)
    : stores(std::move(graphStores)), maxima(std::move(graphMaxima)), uniforms(uniformCount) {
  std::vector<Id> results = stores;
  results.insert(results.end(), maxima.begin(), maxima.end());
  const std::vector<bool> needed = graph.neededBy(results);
  std::vector<Id> moved(graph.size(), none);
  for (Id id = 0; id < graph.size(); ++id) {
    if (!needed[id]) continue;
    moved[id] = Id(nodes.size());
    Node& node = nodes.emplace_back(graph[id]);
    for (Id& operand : node.operands) operand = operand == none ? none : moved[operand];
    if (node.op == Op::Number) {
      node.op = Op::Uniform;
      node.index = int(uniforms.size());
      uniforms.push_back(node.number);
    }
    if (node.op == Op::Load) planeCount = std::max(planeCount, node.index + 1);
    if (node.op == Op::Table) tableCount = std::max(tableCount, node.index + 1);
  }
  for (Id& id : stores) id = moved[id];
  for (Id& id : maxima) id = moved[id];

  // The compiler cannot be aborted, and its time grows faster than the program.
  constexpr std::size_t mostNodes = 20000;
  if (nodes.size() > mostNodes) {
    throw Error(property, " comes to ", nodes.size(), " operations a sample, and the limit is ", mostNodes,
                ". Simplify it.");
  }
}

Program InnerProgram::outer(const Graph& graph, std::vector<Id> stores, std::vector<Id> maxima) const {
  Program both(graph, std::move(stores), std::move(maxima), int(program.uniforms.size()));
  std::copy(program.uniforms.begin(), program.uniforms.end(), both.uniforms.begin());
  both.planeCount = std::max(both.planeCount, program.planeCount);
  both.tableCount = std::max(both.tableCount, program.tableCount);
  return both;
}

}  // namespace kinema::equations
