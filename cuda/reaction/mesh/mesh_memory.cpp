#include "reaction/mesh/mesh_memory.h"

#include <set>

#include "balance/implicit/balance_system.h"
#include "balance/mesh/mesh_geometry.h"
#include "equations/analysis/structure.h"

namespace kinema {
namespace {

using namespace equations;

/// Without conditions, fields of one diffusivity share a linear system.
double mostSystems(const ReactionProblem& problem) {
  const Model& model = problem.model;
  if (!problem.balance.conditions.lines.empty()) return double(model.fields.size());
  std::set<double> numbers;
  double others = 0;
  for (const Id id : model.diffusivities) {
    if (model.graph[id].op != Op::Number) {
      ++others;
    } else if (model.graph[id].number != 0) {
      numbers.insert(model.graph[id].number);
    }
  }
  return others + double(numbers.size());
}

}  // namespace

double meshReactionBytes(const ReactionProblem& problem, std::size_t valueBytes) {
  const ControlVolumes& volumes = volumesOf(problem.grid);
  const Graph& graph = problem.model.graph;
  const std::vector<bool> needed = graph.neededBy(problem.model.rates);
  double planes = 1;
  double bytesPerLink = problem.method.scheme ? 3 * double(valueBytes) : 0;
  std::set<std::pair<Op, int>> kinds;
  for (Id id = 0; id < graph.size(); ++id) {
    const Op op = graph[id].op;
    if (!needed[id] || !isDerivative(op)) continue;
    planes += op == Op::Diffuse ? 6 : 3;
    if (op != Op::Laplacian && kinds.insert({op, graph[id].index}).second)
      bytesPerLink += 1.2 * double(sizeof(std::int32_t) + valueBytes);
  }
  const double fourthOrder = equations::fourthOrderCount(problem.model);
  const double systems = problem.method.stepping != Stepping::Euler ? mostSystems(problem) + fourthOrder : 0;
  return meshGeometryBytes(problem.grid, valueBytes) + double(volumes.links().entryCount()) * bytesPerLink +
         double(volumes.faces().entryCount()) * bytesPerFace +
         double(volumes.count()) *
             (planes * double(valueBytes) + systems * systemBytesPerSample(problem.grid, true, false));
}

}  // namespace kinema
