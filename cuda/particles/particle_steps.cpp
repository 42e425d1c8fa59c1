#include "particles/particle_steps.h"

#include <algorithm>

#include "core/error.h"
#include "time/simulation.h"
#include "time/step_lengths.h"

namespace kinema {
namespace {

/// The limit for one step, so that cell indices fit an int even in the longest run.
constexpr double mostCellsCrossed = 100;
constexpr double widestWalk = 10;
constexpr double usualWalk = 1;

}  // namespace

StepRule ruleOf(ParticleIntegrator integrator) {
  if (integrator == ParticleIntegrator::Rk2) return {0.5, 0.05, 1};
  if (integrator == ParticleIntegrator::Rk4) return {2, 0.3, 2};
  return {8, 8, 32};  // RK45 divides these as each particle needs
}

int usualParticleHalo(ParticleIntegrator integrator) {
  constexpr int margin = 6;
  return int(ruleOf(integrator).cells) + margin;
}

double chooseParticleStep(const ParticleProblem& problem, const InputInterval& interval,
                          const FlowScales& flow, double spread, double slip) {
  const ParticleMethod& method = problem.method;
  const double duration = std::abs(method.duration);
  if (duration == 0) return 1;
  const StepRule rule = ruleOf(method.integrator);
  const double longest = std::min({rule.largestStrain / flow.shear, mostCellsCrossed / (flow.speed + slip),
                                   std::pow(widestWalk / spread, 2)});

  double step = method.timeStep;
  if (step == 0) {
    // Among solids, only a move of under a cell can take the short path.
    const double cells = flow.hasSolids ? std::min(rule.cells, 0.95) : rule.cells;
    step = std::min({cells / flow.speed, rule.strain / flow.shear, std::pow(usualWalk / spread, 2),
                     spread > 0 ? duration / usualFrames : duration});
    const double frames = duration / step >= usualFrames ? usualFrames : 1;
    if (problem.clock.isSteady()) step = duration / (frames * piecesOf(duration / frames, step, 1e-6));
  }
  // Times from files are often rounded to Single, which must not double the steps between them.
  const double length = interval.end - interval.begin;
  if (std::isfinite(length)) step = length / piecesOf(length, step, 1e-4);
  if (step > 0) step /= piecesOf(step, longest, 1e-6);

  const PhysicsProblem& physics = problem.physics;
  checkStepCount(
      std::max({problem.clock.intervalsWithin(duration), physics.integrands.clock.intervalsWithin(duration),
                physics.wind ? physics.wind->clock.intervalsWithin(duration) : 0}),
      "each of the input's time steps takes one, every time round");
  // A very short interval forces a short step, which says nothing about the rest of the run.
  if (1.5 * step > length) return step;
  const bool userChose = method.timeStep > 0 && method.timeStep <= longest;
  checkStepCount(step > 0 ? (duration - interval.begin) / step : infinity<double>,
                 userChose ? concat("TimeStep is only ", method.timeStep)
                           : concat(slip > flow.speed ? "Gravity or InitialVelocityArray allows"
                                    : spread > 0      ? "the flow and Diffusivity allow"
                                    : physics.slips() ? "the flow, DriftVelocity and the wind allow"
                                                      : "the fastest flow allows",
                                    " steps of only ", step));
  return step;
}

template <class Real>
Tableau<Real> tableauOf(ParticleIntegrator integrator) {
  if (integrator == ParticleIntegrator::Rk2) return {2, {0, 0.5}, {{}, {0.5}}, {0, 1}, {}};
  if (integrator == ParticleIntegrator::Rk4) {
    return {4, {0, 0.5, 0.5, 1}, {{}, {0.5}, {0, 0.5}, {0, 0, 1}}, {1. / 6, 1. / 3, 1. / 3, 1. / 6}, {}};
  }
  // Cash and Karp's pair of orders 5 and 4.
  return {6,
          {0, 0.2, 0.3, 0.6, 1, 0.875},
          {{},
           {0.2},
           {3. / 40, 9. / 40},
           {0.3, -0.9, 1.2},
           {-11. / 54, 2.5, -70. / 27, 35. / 27},
           {1631. / 55296, 175. / 512, 575. / 13824, 44275. / 110592, 253. / 4096}},
          {37. / 378, 0, 250. / 621, 125. / 594, 0, 512. / 1771},
          {37. / 378 - 2825. / 27648, 0, 250. / 621 - 18575. / 48384, 125. / 594 - 13525. / 55296,
           -277. / 14336, 512. / 1771 - 0.25}};
}

template Tableau<float> tableauOf(ParticleIntegrator);
template Tableau<double> tableauOf(ParticleIntegrator);

}  // namespace kinema
