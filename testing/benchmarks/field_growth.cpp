// Diffusion and advection on small and large grids, and on one whose indices do not fit in 32 bits.
#include <algorithm>

#include "core/error.h"
#include "core/thread_pool.h"
#include "field_case.h"
#include "growth.h"

namespace kinema::bench {
namespace {

Trial grown(Context& context, FieldJob job, double scale) {
  const int n = 8 * int(std::lround(sized(context, 64, 32, 4) * std::cbrt(scale)));
  const Grid grid = Grid::uniform({n, n, n}, Boundary::Periodic);
  return {concat(nameOf(job), ", ", n, "^3"), "Gcell/s",
          runOnWaves<float>(context, job, grid, n).gigacellsPerSecond(grid)};
}

template <Scheme Chosen>
Trial grownAdvection(Context& context, double scale) {
  return grown(context, Chosen, scale);
}

/// A product of sines keeps its shape under plain steps, and shrinks by a known factor at each.
void hugeGrid(Context& context) {
  Device& device = context.device();
  const int n = isQuick() ? 60 : 1300;
  constexpr int length = 20;
  constexpr int steps = 12;
  constexpr double step = 0.125;
  const Grid grid = Grid::uniform({n, n, n}, Boundary::Periodic);
  Row row{concat("diffusion, ", n, "^3 = ", grid.count(), " cells"),
          "largest error",
          NAN,
          "tolerance",
          1e-5,
          "<= 1"};
  const std::size_t arrayBytes = grid.count() * sizeof(float);
  if (device.freeBytes() < 5 * arrayBytes || cpuDevice().freeBytes() < 2 * arrayBytes) {
    row.note = concat("not run: it needs ", toMebibytes(5 * arrayBytes), " MiB");
    return report(context, row);
  }

  const Waves waves(grid, length);
  device.pool().takePeakBytes();
  const Field field{
      "c", sampled<float>(device, grid, [&](int i, int j, int k) { return waves.product(i, j, k); }), 1};
  const FieldRun run =
      timedRun<float>(context, steadyProblem(grid, field, {}, {{}, false, {}, step, step * steps}));
  const Buffer found = device.download(run.values);
  const double decay = std::pow(1 - step * 6 * (1 - std::cos(2 * M_PI / length)), steps);
  std::vector<double> worst(n);
  parallelForRanges(n, 1, [&](std::int64_t begin, std::int64_t end) {
    for (int k = int(begin); k < end; ++k) {
      const float* value = found.as<float>() + std::int64_t(k) * n * n;
      double largest = 0;
      for (int j = 0; j < n; ++j) {
        for (int i = 0; i < n; ++i) {
          const double gap = std::abs(*value++ - decay * waves.product(i, j, k));
          largest = std::isnan(gap) ? INFINITY : std::max(largest, gap);
        }
      }
      worst[k] = largest;
    }
  });
  row.ours = *std::max_element(worst.begin(), worst.end());
  checkAgreement("Diffusion on a huge grid", row.ours, row.theirs);
  row.note = concat(run.gigacellsPerSecond(grid), " Gcell/s; ", peakMemory(device.pool().takePeakBytes()));
  report(context, row);
}

const bool added =
    addJob("huge-grid", hugeGrid) &&
    addGrowth("diffusion", [](Context& context, double scale) { return grown(context, {}, scale); }) &&
    addGrowth("semi-lagrangian", grownAdvection<Scheme::SemiLagrangian>) &&
    addGrowth("maccormack", grownAdvection<Scheme::MacCormack>) &&
    addGrowth("conservative", grownAdvection<Scheme::Conservative>);

}  // namespace
}  // namespace kinema::bench
