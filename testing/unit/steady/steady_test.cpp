// Steady states on any number of ranks and on either device, and the memory that they take.
#include <random>

#include "grid/windows/grid_window.h"
#include "grid/windows/halo.h"
#include "unit/support/each_device.h"
#include "unit/support/steady_problems.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

struct Job {
  Grid grid;
  bool isMasked;
  bool hasFlow;
  double contrast;
};

std::vector<Job> randomJobs(int count) {
  std::mt19937 random(18);
  const auto below = [&](int limit) { return int(random() % limit); };
  std::vector<Job> jobs;
  for (int n = 0; n < count; ++n) {
    // The smallest have fewer parts than there are ranks, and the largest have coarse levels on every rank.
    const int most = std::array{2, 12, 40}[n % 3];
    Grid grid = unitBox({3 + below(most), below(3) == 0 ? 1 : 2 + below(most), 2 + below(most)});
    const bool onCells = below(2) == 0;
    for (Axis& axis : grid.axes) axis.cellCentred = onCells;
    if (below(2) == 0) grid.axes[2].faces.fill(Boundary::Periodic);
    grid.axes[2].endRepeats = grid.axes[2].isPeriodic() && !onCells && below(2) == 0;
    for (int i = 0; i <= grid.axes[0].size && n % 4 == 1; ++i)
      grid.axes[0].nodes.push_back(i + 0.2 * std::sin(i));
    jobs.push_back({grid, most > 2 && below(2) == 0, below(3) == 0, std::array{1.0, 10.0, 1e6}[below(3)]});
  }
  return jobs;
}

/// `grid` is the job's, or a window on it.
SteadyField solve(Context& context, const Job& job, const Grid& grid, double tolerance = 1e-7) {
  MediumStep medium;
  for (int axis = 0; axis < 3 && job.hasFlow; axis += grid.isFlat() ? 2 : 1) {
    medium.velocity[axis] = sampledWindow<float>(
        context, grid, [&](int i, int j, int k) { return 30 * std::sin(0.3 * (i + j + k) + axis) + 6; });
  }
  if (job.isMasked) {
    medium.solids = sampledWindow<std::uint8_t>(context, grid,
                                                [](int i, int j, int k) { return scatter(k, i, j) < 0.2; });
  }
  if (job.contrast > 1) {
    medium.diffusivity.planes[0] = sampledWindow<float>(
        context, grid, [&](int i, int j, int k) { return std::pow(job.contrast, scatter(i, j, k)); });
  }
  return settled(context, grid, "source(T) = x - T; T = z on XMin; flux(T) = 3*(2 - T) on XMax", tolerance,
                 medium);
}

void expectPartOf(const std::vector<float>& whole, const Grid& window, const std::vector<float>& values) {
  int differing = 0;
  forEachRun(window, Samples::Owned, 0, window.count(), [&](const SampleRun& run) {
    for (std::int64_t n = 0; n < run.length; ++n) {
      const float found = values[run.inWindow + n];
      const float expected = whole[run.inWhole + n];
      differing += int(std::isnan(expected) ? !std::isnan(found) : !(std::abs(found - expected) < 2e-6));
    }
  });
  EXPECT_EQ(differing, 0);
}

class SteadyStates : public EachDevice {};
KINEMA_ON_EACH_DEVICE(SteadyStates);

TEST_P(SteadyStates, RanksAgreeWithOneProcessorInAboutAsManyIterations) {
  Context host(cpuDevice());
  int number = 0;
  for (const Job& job : randomJobs(24)) {
    const SteadyField alone = solve(host, job, job.grid);
    const std::vector<float> whole = valuesOf<float>(cpuDevice(), alone.values);
    const int count = std::array{1, 2, 3, 4, 8}[number++ % 5];
    const std::vector<std::string> failures = ThreadRanks::run(count, [&](Ranks& ranks) {
      SCOPED_TRACE(concat("job ", number, ", rank ", ranks.rank()));
      Context shared(device(), {}, ranks);
      const Grid window = windowOfRank(job.grid, ranks, steadyHalo);
      const SteadyField found = solve(shared, job, window);
      expectPartOf(whole, window, valuesOf<float>(device(), found.values));
      EXPECT_NEAR(found.total, alone.total, 2e-6);
      EXPECT_NEAR(found.fluxes.entering[1], alone.fluxes.entering[1], 1e-4);
      EXPECT_LE(found.report.iterations, 2 * alone.report.iterations + 10);
    });
    EXPECT_EQ(failures, std::vector<std::string>(count));
  }
}

TEST_P(SteadyStates, StayWithinTheMemoryThatTheyState) {
  for (const Grid& grid : {unitBox({48, 48, 48}), unitBox({200, 1, 200})}) {
    for (int bits = 0; bits < 8; ++bits) {
      const Job job{grid, (bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0 ? 1e6 : 1};
      device().pool().takePeakBytes();
      solve(context(), job, grid, 0.1);
      const double used = double(device().pool().takePeakBytes());
      const double stated =
          steadyMemoryNeed(grid, sizeof(float), (job.contrast > 1 ? 6 : 0) + (job.hasFlow ? 3 : 0),
                           job.contrast > 1, job.hasFlow)
              .working;
      EXPECT_LE(used, stated) << bits;
      EXPECT_GT(used, stated / 4) << bits;
    }
  }
}

}  // namespace
}  // namespace kinema
