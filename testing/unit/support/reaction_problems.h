// Small reactions for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include "reaction/reaction_solver.h"
#include "unit/support/field_problems.h"

namespace kinema {

/// Every field starts from an array of its own name, which holds scattered values.
inline ReactionProblem scatteredReaction(Device& device, const Grid& grid, const std::string& text,
                                         const ReactionMethod& method, const MediumStep& medium = {}) {
  ReactionProblem problem;
  problem.model = equations::parseModel(text, {{"u", "v"}});
  problem.grid = grid;
  problem.faces.resize(problem.model.fields.size());
  for (int n = 0; n < int(problem.model.inputs.size()); ++n) {
    problem.inputs.push_back(
        sampled<float>(device, grid, [&](int i, int j, int k) { return scatter(i, j + 7 * n, k) / 2; }));
  }
  problem.medium.load = [medium](int) { return medium; };
  problem.method = method;
  return problem;
}

inline State reacted(Context& context, const ReactionProblem& problem) {
  ReactionSystem<float> system(context, problem);
  return Timeline(context, *makeReactionSolver(system)).stateAt(problem.method.duration);
}

/// The Gray-Scott equations, with coefficients for a grid of spacing 1.
inline std::string grayScott(const std::string& feed = "0.04") {
  return "F = " + feed +
         "\nu' = 0.2*laplacian(u) - u*v^2 + F*(1 - u)\nv' = 0.1*laplacian(v) + u*v^2 - (F + 0.06)*v";
}

}  // namespace kinema
