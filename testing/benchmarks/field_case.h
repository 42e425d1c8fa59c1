// A smooth field in the ABC flow on a grid of any shape, for the jobs that vary the grid.
#pragma once

#include <optional>

#include "bench.h"
#include "unit/support/field_problems.h"

namespace kinema::bench {

/// Diffusion, if there is no scheme.
using FieldJob = std::optional<Scheme>;

inline const char* nameOf(FieldJob job) {
  if (!job) return "diffusion";
  return job == Scheme::SemiLagrangian ? "semi-Lagrangian"
         : job == Scheme::MacCormack   ? "MacCormack"
                                       : "conservative";
}

/// Whole waves along each axis, of about one length whatever the grid, so that every shape has the same
/// strain.
class Waves {
public:
  Waves(const Grid& grid, int length) {
    for (int a = 0; a < 3; ++a) {
      const int size = grid.axes[a].size;
      const double waves = std::round(double(size) / length);
      for (int i = 0; i < size; ++i) {
        sine[a].push_back(std::sin(1 + 2 * M_PI * waves * i / size));
        cosine[a].push_back(std::cos(1 + 2 * M_PI * waves * i / size));
      }
    }
  }

  double product(int i, int j, int k) const { return sine[0][i] * sine[1][j] * sine[2][k]; }

  /// The ABC flow, whose fastest component is `speed`.
  template <class Real>
  Velocity flow(Device& device, const Grid& grid, double speed) const {
    const double c = speed / (std::sqrt(3.0) + M_SQRT2);
    const double a = std::sqrt(3.0) * c;
    const double b = M_SQRT2 * c;
    Velocity velocity;
    velocity[0] =
        sampled<Real>(device, grid, [&](int, int j, int k) { return a * sine[2][k] + c * cosine[1][j]; });
    if (!grid.isFlat())
      velocity[1] =
          sampled<Real>(device, grid, [&](int i, int, int k) { return b * sine[0][i] + a * cosine[2][k]; });
    velocity[2] =
        sampled<Real>(device, grid, [&](int i, int j, int) { return c * sine[1][j] + b * cosine[0][i]; });
    return velocity;
  }

  std::array<std::vector<double>, 3> sine;
  std::array<std::vector<double>, 3> cosine;
};

struct FieldRun {
  Buffer values;  ///< on the device
  double seconds = 0;
  std::int64_t steps = 0;

  double gigacellsPerSecond(const Grid& grid) const {
    return 1e-9 * double(grid.count()) * double(steps) / seconds;
  }
};

/// The time includes the solver's set-up.
template <class Real>
FieldRun timedRun(Context& context, const FieldProblem& problem) {
  FieldRun run;
  run.seconds = bestSeconds(
      context,
      [&] {
        run.values = {};
        FieldSolver<Real> solver(context, problem);
        const State end = Timeline(context, solver).stateAt(problem.method.duration);
        run.values = solver.fieldsOf(end).front();
        run.steps = end.steps;
      },
      context.device().isGpu() ? 1 : 2);
  return run;
}

template <class Real>
FieldRun runOnWaves(Context& context, FieldJob job, const Grid& grid, int length, bool isMasked = false) {
  Device& device = context.device();
  const Waves waves(grid, length);
  const Field field{"c",
                    sampled<Real>(device, grid, [&](int i, int j, int k) { return waves.product(i, j, k); }),
                    job ? 0.0 : 1.0};
  MediumStep medium;
  if (job) medium.velocity = waves.flow<Real>(device, grid, 2);
  if (isMasked) {
    medium.solids = sampled<std::uint8_t>(device, grid, [&](int i, int j, int k) {
      return waves.cosine[0][i] + waves.cosine[1][j] + waves.cosine[2][k] < -1.5;
    });
  }
  // Fixed Value on cells is the stiffest case, where a plain step is stable up to 1/9.
  constexpr double stableStep = 0.1;
  const double step = !job ? stableStep : job == Scheme::Conservative ? 0.375 : 1;
  const int steps = sized(context, job ? 60 : 120, job ? 12 : 48, 4);
  return timedRun<Real>(context, steadyProblem(grid, field, medium, {job, false, {}, step, step * steps}));
}

}  // namespace kinema::bench
