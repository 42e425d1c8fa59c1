// A particle problem on a grid for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include "particles/grid/grid_problem.h"
#include "particles/output/lattice_ftle.h"
#include "particles/particle_solver.h"
#include "unit/support/field_problems.h"

namespace kinema {

struct GridParticles : ParticleProblem, GridProblem {
  template <class Real>
  ParticleSolver solver(Context& context) const {
    return {context, *this, makeGridDomain<Real>(context, *this, method)};
  }
};

/// The world's coordinates are the grid's indices.
inline GridParticles particlesIn(const Grid& grid, const MediumStep& medium, std::int64_t count) {
  GridParticles problem;
  problem.grid = grid;
  for (int a = 0; a < 3; ++a) {
    problem.placement.basis[a][a] = problem.placement.dual[a][a] = problem.placement.trueLength[a][a] = 1;
  }
  problem.medium.load = [medium](int) { return medium; };
  problem.seedCount = count;
  return problem;
}

}  // namespace kinema
