#include "tracer_steps.h"

#include "field_case.h"
#include "time/timeline.h"
#include "unit/support/particle_problems.h"

namespace kinema::bench {

double secondsOfTenSteps(Context& context,
                         const std::function<ParticleSolver(const ParticleProblem&)>& solverOf,
                         const std::vector<Vec3<float>>& seeds) {
  constexpr int steps = 50;
  ParticleProblem problem;
  problem.method.timeStep = 1;
  problem.method.duration = steps;
  problem.seedCount = std::int64_t(seeds.size());
  problem.seedPoints = context.device().upload(seeds);
  ParticleSolver solver = solverOf(problem);
  const auto secondsTo = [&](double time) {
    return bestSeconds(context, [&] { Timeline(context, solver).stateAt(time); });
  };
  return (secondsTo(steps) - secondsTo(0)) * 10 / steps;
}

double secondsOfTenStepsOnGrid(Context& context, int size, const std::vector<Vec3<float>>& seeds) {
  const Grid grid = Grid::uniform({size, size, size}, Boundary::Periodic);
  GridParticles problem =
      particlesIn(grid, {Waves(grid, size).flow<float>(context.device(), grid, 1), {}, {}}, 0);
  const auto solverOf = [&](const ParticleProblem& seeded) {
    static_cast<ParticleProblem&>(problem) = seeded;
    return problem.solver<float>(context);
  };
  return secondsOfTenSteps(context, solverOf, seeds);
}

}  // namespace kinema::bench
