// A particle problem for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include "particles/output/ftle.h"
#include "particles/output/particle_export.h"
#include "particles/particle_solver.h"
#include "unit/support/field_problems.h"

namespace kinema {

/// The world's coordinates are the grid's indices.
inline ParticleProblem particlesIn(const Grid& grid, const MediumStep& medium, std::int64_t count) {
  ParticleProblem problem;
  problem.grid = grid;
  for (int a = 0; a < 3; ++a) {
    problem.placement.basis[a][a] = problem.placement.dual[a][a] = problem.placement.trueLength[a][a] = 1;
  }
  problem.medium.load = [medium](int) { return medium; };
  problem.seedCount = count;
  return problem;
}

}  // namespace kinema
