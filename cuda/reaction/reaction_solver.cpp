#include "reaction/reaction_solver.h"

#include "balance/implicit/balance_system.h"
#include "core/with_cuda.h"
#include "equations/analysis/structure.h"
#include "equations/compiled_module.h"
#include "reaction/mesh/mesh_memory.h"

namespace kinema {
namespace {

/// The outputs, the noise, and the inner values with their bounds. Noise counts as an input already.
double workingArrays(const equations::Model& model) {
  equations::Graph graph = model.graph;
  std::size_t stored = 0;
  for (std::vector<equations::Id> roots : {model.rates, model.kicks, model.outputs, model.initialValues})
    stored = std::max(stored, equations::storeInnerValues(graph, roots).size());
  return double(3 * stored + model.outputs.size() + (model.hasNoise() ? model.fields.size() + 1 : 0));
}

}  // namespace

int reactionHalo(const Grid& grid, const ReactionMethod& method) {
  if (method.scheme) return usualReach(*method.scheme);
  return method.stepping == Stepping::Euler && grid.isFlat() ? equations::mostStepsPerPass : 1;
}

MemoryNeed reactionMemoryNeed(const ReactionProblem& problem, std::size_t valueBytes, const Device& where) {
  // Copies of each field: the initial state, the current state and the frame. Euler adds two. Adaptive adds
  // the step that stepEnd keeps, the rates at both its ends and three stages.
  const double copies = problem.method.stepping == Stepping::Euler ? 5 : 9;
  const auto fields = double(problem.model.fields.size());
  const double versions = problem.clock.isSteady() ? 1 : 3;
  double arrays = copies * fields;
  for (const equations::Input& input : problem.model.inputs) {
    arrays += (input.inInitialValues ? 1 : 0) + (input.inRates ? versions : 0);
  }
  arrays += workingArrays(problem.model);
  // Advection: the conservative sweeps' four arrays, or else two sets of traced paths and the values that
  // they carry.
  if (problem.method.scheme) arrays += fields + 3 * versions + (usesSweeps(problem.method.scheme) ? 5 : 9);

  const auto count = double(problem.grid.count());
  MemoryNeed need{count * (arrays * double(valueBytes) + solidBytes),
                  2 * count * (fields + double(problem.model.outputs.size())) * double(valueBytes)};
  if (problem.model.hasNoise()) need.working += count * sizeof(std::uint64_t);
  // On a grid, only fourth derivatives are ever solved for.
  if (!problem.grid.mesh && problem.method.stepping != Stepping::Euler) {
    const int systems = 2 * equations::fourthOrderCount(problem.model);
    need.working += count * double(systems) * systemBytesPerSample(problem.grid, false, false);
  }
  const BalanceSetup& balance = problem.balance;
  if (!balance.conditions.lines.empty() || balance.capacityMap >= 0) {
    need.working += termBytes(problem.grid, balance, valueBytes, int(versions));
  } else if (!problem.grid.mesh && (problem.method.scheme || problem.grid.hasFixedValues())) {
    need.working += outerFaceCount(problem.grid) * (bytesPerFace + fields * termBytesPerFace);
  }
  if (problem.grid.mesh) need.working += meshReactionBytes(problem, valueBytes);
  need.usesDouble = valueBytes == sizeof(double);
  need.obstacle = withCuda(where, [] { return device::whyNoCompiler(); });
  return need;
}

}  // namespace kinema
