#include "core/algorithms/launch_limits.h"
#include "unit/support/disguised_device.h"
#include "unit/support/each_device.h"
#include "unit/support/particle_problems.h"

namespace kinema {
namespace {

const CardTraits computingCard{"", 2, 132, false};
const CardTraits laptopCard{"", 64, 16, true};

/// The most work that a multiprocessor may get in one launch of a sweep of 64 steps, counted as in Single.
double worstLaunch(const CardTraits& card, bool usesDouble, double usual, double most) {
  const double counted = usual * device::launchCostFactor(card, usesDouble, usual, most);
  const int steps = std::min(64, device::mostStepsPerLaunch(counted));
  const auto particles = double(device::mostItemsPerLaunch(card, steps * counted));
  return particles * steps * most * (usesDouble ? card.doubleSlowdown / 2.0 : 1) / card.multiprocessors;
}

TEST(ParticleLaunches, StayWellWithinAWatchdogsTwoSeconds) {
  // An H100's 132 multiprocessors take 32 billion short steps, of 8 units of work each, in a second.
  constexpr double workPerSecond = 32e9 * 8 / 132;
  for (const bool usesDouble : {false, true}) {
    EXPECT_LT(worstLaunch(laptopCard, usesDouble, 8, 64), 0.2 * workPerSecond);
    EXPECT_LT(worstLaunch(laptopCard, usesDouble, 64, 400 * 64), 0.6 * workPerSecond);
    EXPECT_LT(worstLaunch(laptopCard, usesDouble, 1024, 1024 * 64), 0.6 * workPerSecond);
  }
}

TEST(ParticleLaunches, AreLongOnACardWithNoDisplay) {
  EXPECT_EQ(device::launchCostFactor(computingCard, true, 1024, 1024 * 64), 1);
  EXPECT_GE(device::mostStepsPerLaunch(1024), 64);
  EXPECT_GT(device::mostItemsPerLaunch(computingCard, 64 * 8), 1 << 22);
}

class ShortLaunches : public EachDevice {
protected:
  /// The final positions of repeatedly released particles that wander in an unsteady flow past a wall.
  template <class Real>
  std::vector<Real> endsOn(const CardTraits& card, ParticleIntegrator integrator) {
    DisguisedDevice disguised(device(), card, device().isGpu());
    Context context(disguised);
    const Grid grid = Grid::uniform({19, 18, 17}, Boundary::Periodic);
    const Buffer wall =
        sampled<std::uint8_t>(device(), grid, [](int i, int j, int) { return i == 4 && j < 3; });
    GridParticles problem = particlesIn(grid, {}, 1500);
    problem.medium.load = [&](int step) {
      const Buffer flow =
          sampled<Real>(device(), grid, [=](int i, int j, int k) { return scatter(i + step, j, k); });
      return MediumStep{{flow, flow, flow}, wall, {}};
    };
    problem.clock = InputClock({0, 3}, 0, false, false);
    problem.method.integrator = integrator;
    problem.method.duration = 3;
    problem.method.timeStep = 0.04;
    problem.method.injectionInterval = 2.01;
    problem.method.diffusivity = 0.01;
    ParticleSolver solver = problem.solver<Real>(context);
    const Buffer ends = solver.snapshot(Timeline(context, solver).stateAt(3)).positions().points;
    return {ends.as<Real>(), ends.as<Real>() + ends.bytes() / sizeof(Real)};
  }
};
KINEMA_ON_EACH_DEVICE(ShortLaunches);

TEST_P(ShortLaunches, ChangeNoBit) {
  const CardTraits smallest{"", 64, 1, true};
  EXPECT_TRUE(endsOn<float>(smallest, ParticleIntegrator::Rk45) ==
              endsOn<float>(computingCard, ParticleIntegrator::Rk45));
  for (const auto integrator : {ParticleIntegrator::Rk4, ParticleIntegrator::Rk45})
    EXPECT_TRUE(endsOn<double>(smallest, integrator) == endsOn<double>(computingCard, integrator));
}

}  // namespace
}  // namespace kinema
