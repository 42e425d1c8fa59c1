// Runs each of the particle kernels, on a flow whose paths are known.
#include "unit/support/each_device.h"
#include "unit/support/particle_problems.h"

namespace kinema {
namespace {

class Particles : public EachDevice {
protected:
  /// The speed along axis 0 is 1, or else t, so that each particle moves by 2.
  template <class Real>
  void check(bool flat, bool unsteady, bool hardware) {
    const Grid grid = Grid::uniform({flat ? 200 : 33, flat ? 1 : 34, flat ? 170 : 35}, Boundary::Periodic);
    const auto constant = [&](int value) {
      return sampled<Real>(device(), grid, [=](int, int, int) { return value; });
    };
    GridParticles problem = particlesIn(grid, {}, grid.count());
    problem.medium.load = [&](int step) {
      return MediumStep{
          {constant(unsteady ? 2 * step : 1), flat ? Buffer() : constant(0), constant(0)}, {}, {}};
    };
    if (unsteady) problem.clock = InputClock({0, 2}, 0, false, false);
    problem.method.duration = 2;
    problem.method.wantsHardware = hardware;
    problem.seedLattice = {{grid.axes[0].size, grid.axes[1].size, grid.axes[2].size},
                           {},
                           {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    ParticleSolver solver = problem.solver<Real>(context());
    const State end = Timeline(context(), solver).stateAt(2);
    const Buffer points = solver.snapshot(end).positions().points;
    const Buffer ages = solver.snapshot(end).motion().ages;
    const Buffer sevens = solver.snapshot(end).sample({{constant(7)}});
    const Buffer exponents = lyapunovField<Real>(solver.snapshot(end), grid.wholeBox()).exponents;
    const int width = grid.axes[0].size;
    for (int id = 0; id < grid.count(); ++id) {
      ASSERT_NEAR(std::remainder(points.as<Real>()[3 * id] - (id + 2.0), width), 0, 1e-4);
      ASSERT_EQ(ages.as<Real>()[id], 2);
      ASSERT_EQ(sevens.as<Real>()[id], 7);
      ASSERT_NEAR(exponents.as<Real>()[id], 0, 1e-5);
    }
  }
};

TEST_P(Particles, FollowAUniformFlow) {
  for (const bool flat : {false, true}) {
    for (const bool unsteady : {false, true}) {
      check<float>(flat, unsteady, false);
      check<float>(flat, unsteady, true);
      check<double>(flat, unsteady, false);
    }
  }
}

TEST_P(Particles, NeverEnterASolid) {
  const Grid grid = Grid::uniform({9, 8, 7}, Boundary::ZeroGradient);
  const Buffer flow = sampled<float>(device(), grid, scatter);
  const Buffer wall = sampled<std::uint8_t>(device(), grid, [](int i, int, int) { return i == 4; });
  GridParticles problem = particlesIn(grid, {{flow, flow, flow}, wall, {}}, 1000);
  problem.method.duration = 5;
  problem.method.diffusivity = 0.1;
  ParticleSolver solver = problem.solver<float>(context());
  Timeline timeline(context(), solver);
  const Buffer before = solver.snapshot(timeline.stateAt(0)).positions().points;
  const Buffer after = solver.snapshot(timeline.stateAt(5)).positions().points;
  for (int id = 0; id < 1000; ++id) {
    ASSERT_GT((after.as<float>()[3 * id] - 4) * (before.as<float>()[3 * id] < 4 ? -1 : 1), 0.499);
  }
}

KINEMA_ON_EACH_DEVICE(Particles);

}  // namespace
}  // namespace kinema
