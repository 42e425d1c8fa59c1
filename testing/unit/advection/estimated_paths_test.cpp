// A semi-Lagrangian step of the field x gives the x of each departure, and so shows the paths.
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

using Point = std::array<double, 3>;

class EstimatedPaths : public EachDevice {
protected:
  template <class Flow>
  static Velocity velocityOf(const Grid& grid, const Flow& flow, Device& where) {
    Velocity velocity;
    for (int a = 0; a < 3; a += grid.isFlat() ? 2 : 1)
      velocity[a] = sampled<float>(where, grid, [&](int i, int j, int k) {
        return flow(Point{1. * i, 1. * j, 1. * k})[a];
      });
    return velocity;
  }

  /// With two `ends`, they are at the times 0 and `method.duration`.
  static std::vector<float> solve(Context& context, const Grid& grid, const Buffer& field,
                                  const std::vector<MediumStep>& ends, const FieldMethod& method) {
    FieldProblem problem = steadyProblem(grid, {"c", field}, ends[0], method);
    if (ends.size() > 1) problem.clock = InputClock({0, method.duration}, 0, false, false);
    problem.groups[0].medium.load = [&](int step) { return ends[step]; };
    return valuesOf<float>(context.device(), solved<float>(context, problem));
  }
};
KINEMA_ON_EACH_DEVICE(EstimatedPaths);

// The flow turns about the middle of the grid, and is linear, so interpolating it is exact.
TEST_P(EstimatedPaths, FollowARotationToThirdOrder) {
  for (const int height : {1, 5}) {
    const Grid grid = Grid::uniform({21, height, 21}, Boundary::ZeroGradient);
    const auto turning = [&](double rate) {
      return MediumStep{velocityOf(
                            grid,
                            [&](Point p) {
                              return Point{-rate * (p[2] - 10), 0, rate * (p[0] - 10)};
                            },
                            device()),
                        {},
                        {}};
    };
    const Buffer x = sampled<float>(device(), grid, [](int i, int, int) { return i - 10; });
    const auto worstError = [&](const std::vector<float>& found, double angle) {
      double worst = 0;
      for (std::int64_t n = 0; n < grid.count(); ++n) {
        const std::array at = grid.storedBox().sampleAt(n);
        const double exact = (at[0] - 10) * std::cos(angle) + (at[2] - 10) * std::sin(angle);
        if (std::hypot(at[0] - 10, at[2] - 10) <= 10) worst = std::max(worst, std::abs(found[n] - exact));
      }
      return worst;
    };
    // At a radius of 10, the first term that a third-order method lacks is 10 angle^4 / 24.
    const auto limitFor = [](double angle) { return 1.1 * 10 * std::pow(angle, 4) / 24 + 1e-5; };
    const FieldMethod oneStep{Scheme::SemiLagrangian, false, {}, 1, 1};
    EXPECT_LE(worstError(solve(context(), grid, x, {turning(0.15), turning(0.19)}, oneStep), 0.17),
              limitFor(0.17));
    for (const double part : {0.1, 0.5, 0.9}) {
      const FieldMethod partial{Scheme::SemiLagrangian, false, {}, 1, part};
      EXPECT_LE(worstError(solve(context(), grid, x, {turning(0.19)}, partial), 0.19 * part),
                limitFor(0.19 * part));
    }
  }
}

// The same velocity at two time steps counts as unsteady, and a steady flow's whole step is traced.
TEST_P(EstimatedPaths, StayCloseToRungeKuttaInRoughFlowsAmongSolidsAndAtFaces) {
  int number = 0;
  for (const Boundary boundary : {Boundary::Periodic, Boundary::ZeroGradient, Boundary::FixedValue}) {
    for (const double roughness : {0.0, 0.05, 0.6}) {
      for (const Scheme scheme : {Scheme::SemiLagrangian, Scheme::MacCormack}) {
        SCOPED_TRACE(number);
        Grid grid = Grid::uniform({150, number % 5 == 0 ? 1 : 25, 25}, boundary);
        for (int i = 0; i <= 25 && number % 4 == 1; ++i)
          grid.axes[2].nodes.push_back(i + 0.3 * std::sin(2 * M_PI * i / 25));
        const auto flow = [&](Point p) {
          Point v{};
          for (int a = 0; a < 3; ++a) {
            v[a] = 0.9 * std::sin(2 * M_PI * (p[0] / 75 + p[(a + 1) % 3 == 0 ? 2 : (a + 1) % 3] / 25) + a) +
                   roughness * (scatter(int(p[0]), int(p[1]), int(p[2]) + 31 * a) - 0.5);
          }
          return v;
        };
        Buffer solids;
        if (number++ % 3 == 2)
          solids = sampled<std::uint8_t>(device(), grid,
                                         [](int i, int j, int k) { return scatter(k, i, j) < 0.003; });
        const auto medium = [&] { return MediumStep{velocityOf(grid, flow, device()), solids, {}}; };
        // Its slope is at most 1 along each axis, so differences are those of the paths, in samples.
        const Buffer field = sampled<float>(device(), grid, [](int i, int j, int k) {
          return 25 / (2 * M_PI) * std::sin(2 * M_PI * (i + j + k) / 25) / std::sqrt(3.0);
        });
        const auto expectClose = [&](const std::vector<float>& found, double step) {
          const std::vector<float> traced =
              solve(context(), grid, field, {medium()}, {scheme, false, {}, step, step});
          std::vector<double> gaps(found.size());
          for (std::size_t n = 0; n < gaps.size(); ++n) gaps[n] = std::abs(found[n] - traced[n]);
          std::sort(gaps.begin(), gaps.end());
          EXPECT_LE(gaps[gaps.size() / 2], 0.005);
          EXPECT_LE(gaps[gaps.size() * 999 / 1000], 0.05);
        };
        expectClose(solve(context(), grid, field, {medium(), medium()}, {scheme, false, {}, 1.5, 1.5}), 1.5);
        expectClose(solve(context(), grid, field, {medium()}, {scheme, false, {}, 1.5, 0.9}), 0.9);
      }
    }
  }
}

// The back ends round differently, and must still agree where estimates and traced paths are mixed.
TEST_P(EstimatedPaths, DoNotMagnifyRoundOff) {
  const Grid grid = Grid::uniform({96, 96, 96}, Boundary::ZeroGradient);
  const Buffer field = sampled<float>(device(), grid, scatter);
  const auto carried = [&](const FieldMethod& method, double factor) {
    const auto flow = [&](Point p) {
      return Point{factor * (std::sin(p[1] / 5) + 0.3), factor * std::cos((p[2] + p[0]) / 5),
                   factor * 0.7 * std::sin(p[0] / 5)};
    };
    return solve(context(), grid, field, {{velocityOf(grid, flow, device()), {}, {}}}, method);
  };
  const auto changeByRoundOff = [&](const FieldMethod& method) {
    const std::vector<float> plain = carried(method, 1);
    const std::vector<float> rounded = carried(method, 1 + 1e-7);
    float worst = 0;
    for (std::size_t n = 0; n < plain.size(); ++n) worst = std::max(worst, std::abs(plain[n] - rounded[n]));
    return worst;
  };
  // A whole step of 1.3 is traced, and the same part of a longer one is estimated.
  for (const Scheme scheme : {Scheme::SemiLagrangian, Scheme::MacCormack}) {
    EXPECT_LT(changeByRoundOff({scheme, false, {}, 1.5, 1.3}),
              2 * changeByRoundOff({scheme, false, {}, 1.3, 1.3}));
  }
}

TEST_P(EstimatedPaths, AreTheSameWhetherOrNotTwoTimeStepsShareTheirBuffers) {
  const Grid grid = Grid::uniform({20, 19, 18}, Boundary::ZeroGradient);
  const auto flow = [](Point p) {
    return Point{std::sin(0.2 * p[2]), std::cos(0.2 * p[0]), std::sin(0.2 * p[1])};
  };
  const auto medium = [&] { return MediumStep{velocityOf(grid, flow, device()), {}, {}}; };
  const Buffer field = sampled<float>(device(), grid, scatter);
  const MediumStep shared = medium();
  for (const double step : {0.0, 3.0}) {
    const FieldMethod method{Scheme::MacCormack, false, {}, step, 6};
    EXPECT_EQ(solve(context(), grid, field, {shared, shared}, method),
              solve(context(), grid, field, {medium(), medium()}, method));
  }
}

TEST_P(EstimatedPaths, ACardsTilesAgreeWithTheCpu) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU has no tiles";
  for (const Boundary boundary : {Boundary::Periodic, Boundary::ZeroGradient, Boundary::FixedValue}) {
    for (const double roughness : {0.0, 0.1, 0.3}) {
      Grid grid = Grid::uniform({101, 103, 105}, boundary);
      const bool isUneven = roughness > 0.1 && boundary == Boundary::Periodic;
      for (Axis& axis : grid.axes) axis.cellCentred = roughness > 0;
      for (int i = 0; i <= 103 && isUneven; ++i)
        grid.axes[1].nodes.push_back(i + std::sin(2 * M_PI * i / 103));
      const auto solveOn = [&](Device& where, Scheme scheme) {
        const auto flowAt = [&](double time) {
          const auto flow = [&](Point p) {
            const double noise = roughness * scatter(int(p[0]), int(p[1]), int(p[2]));
            return Point{std::sin(2 * M_PI * p[2] / 105 + time) + noise, std::cos(2 * M_PI * p[0] / 101),
                         std::sin(2 * M_PI * p[1] / 103 - time) - noise};
          };
          const auto isSolid = [](int i, int j, int k) { return scatter(k, i, j) < 0.002; };
          return MediumStep{velocityOf(grid, flow, where),
                            roughness > 0.1 ? sampled<std::uint8_t>(where, grid, isSolid) : Buffer(),
                            {}};
        };
        Context there(where);
        const Buffer field =
            sampled<float>(where, grid, [](int i, int j, int k) { return std::sin(0.1 * (i + j - k)); });
        return solve(there, grid, field, {flowAt(0), flowAt(1)}, {scheme, false, {}, 0, 3});
      };
      for (const Scheme scheme : {Scheme::SemiLagrangian, Scheme::MacCormack}) {
        const std::vector<float> expected = solveOn(cpuDevice(), scheme);
        const std::vector<float> found = solveOn(device(), scheme);
        double worst = 0;
        for (std::size_t n = 0; n < found.size(); ++n)
          worst = std::max<double>(worst, std::abs(found[n] - expected[n]));
        EXPECT_LE(worst, 1e-4) << int(boundary) << ", " << roughness;
      }
    }
  }
}

}  // namespace
}  // namespace kinema
