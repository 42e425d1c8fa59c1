// The time of ten RK4 steps, as a measure for other work on the same particles.
#pragma once

#include "particles/particle_solver.h"

namespace kinema::bench {

/// Taken from a longer run, less the time to seed it.
double secondsOfTenSteps(Context& context,
                         const std::function<ParticleSolver(const ParticleProblem&)>& solverOf,
                         const std::vector<Vec3<float>>& seeds);

/// In the ABC flow, on `size` unit cells a side.
double secondsOfTenStepsOnGrid(Context& context, int size, const std::vector<Vec3<float>>& seeds);

}  // namespace kinema::bench
