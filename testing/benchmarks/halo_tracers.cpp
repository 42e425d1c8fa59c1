// Tracers in a typed NFW halo, through the solver that the filter calls, beside our RK4 particles.
#include "bench.h"
#include "core/counter_random.h"
#include "core/error.h"
#include "field_case.h"
#include "gravity/external/potential_formula.h"
#include "gravity/external/tracer_orbits.h"
#include "swarms.h"
#include "time/timeline.h"
#include "unit/support/particle_problems.h"

namespace kinema::bench {
namespace {

/// In billions of steps a second, from random seeds.
double particleRate(Context& context, int count) {
  const int size = sized(context, 512, 128, 32);
  const int steps = isQuick() ? 10 : 100;
  const Grid grid = Grid::uniform({size, size, size}, Boundary::Periodic);
  GridParticles problem =
      particlesIn(grid, {Waves(grid, size).flow<float>(context.device(), grid, 1), {}, {}}, count);
  problem.method.timeStep = 1;
  problem.method.duration = steps;
  problem.seedPoints = context.device().upload(randomSeeds(count, size));
  ParticleSolver solver = problem.solver<float>(context);
  return 1e-9 * count * steps / bestSeconds(context, [&] { Timeline(context, solver).stateAt(steps); });
}

/// Nearly circular orbits, at radii from 2 to 4.
Bodies tracersOfADisc(int count) {
  Bodies bodies{{}, std::vector<double>(count)};
  for (int body = 0; body < count; ++body) {
    CounterRandom random(0, body);
    const double radius = 2 + 2 * random.uniform();
    const double angle = 2 * M_PI * random.uniform();
    const double speed = 0.42 + 0.08 * random.uniform();
    bodies.motions.push_back({{radius * std::cos(angle), radius * std::sin(angle), random.uniform() - 0.5},
                              {-speed * std::sin(angle), speed * std::cos(angle), 0}});
  }
  return bodies;
}

void compare(Context& context) {
  const int count = sized(context, 1 << 24, 1 << 18, 1 << 12);
  const int steps = sized(context, 2048, 128, 16);
  const double particles = particleRate(context, count);
  const Bodies bodies = tracersOfADisc(count);
  NBodySettings settings;
  settings.potential = parsePotential("r = sqrt(x^2 + y^2 + z^2)\nphi = -ln(1 + r)/r");
  settings.timeStep = 1.0 / 64;  // short enough for all, so that every tracer takes the same number
  const double duration = (steps - 0.5) * settings.timeStep;
  for (const BodyIntegrator integrator : {BodyIntegrator::Leapfrog, BodyIntegrator::Hermite}) {
    for (const BodyStepping stepping : {BodyStepping::Shared, BodyStepping::Individual}) {
      settings.integrator = integrator;
      settings.stepping = stepping;
      MemoryPool& pool = context.device().pool();
      const std::size_t held = pool.usedBytes();
      pool.takePeakBytes();
      const auto solver = makeTracerOrbits(context, bodies, settings);
      solver->planFor(duration);
      const double seconds = bestSeconds(context, [&] {
        Timeline timeline(context, *solver);
        const State end = timeline.stateAt(duration);
        checkAgreement("The count of steps", std::abs(double(end.steps - steps)), 0);
        checkAgreement("The count of warnings", double(solver->output(end).warnings.size()), 0);
      });
      const bool isLeapfrog = integrator == BodyIntegrator::Leapfrog;
      const std::string job = concat(count, " tracers in a halo, ", isLeapfrog ? "Leapfrog, " : "Hermite, ",
                                     stepping == BodyStepping::Shared ? "Shared" : "Individual");
      report(context, {job, "Gstep/s", 1e-9 * count * steps / seconds, "our RK4 particles", particles});
      report(context, {job, "bytes a body", double(pool.takePeakBytes() - held) / count, "budget", 240,
                       isQuick() ? "" : "<= 1"});
    }
  }
}

const bool added = addJob("halo-tracers", compare);

}  // namespace
}  // namespace kinema::bench
