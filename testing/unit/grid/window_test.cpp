// A grid that is distributed over ranks, or streamed in slabs, gives the answer of one that is whole.
#include <random>

#include "core/error.h"
#include "grid/windows/grid_window.h"
#include "grid/windows/halo.h"
#include "grid/windows/rims.h"
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

struct Job {
  Grid grid;
  FieldMethod method;
  double diffusivity;
  bool masked;
  bool isUnsteady = false;
};

std::vector<Job> randomJobs(int count, int depth) {
  std::mt19937 random(7);
  const auto below = [&](int limit) { return int(random() % limit); };
  const std::array<std::optional<Scheme>, 4> schemes{std::nullopt, Scheme::MacCormack, Scheme::SemiLagrangian,
                                                     Scheme::Conservative};
  std::vector<Job> jobs;
  for (int n = 0; n < count; ++n) {
    Grid grid = Grid::uniform({3 + below(14), below(3) == 0 ? 1 : 2 + below(9), depth + below(9)}, {});
    const bool onCells = below(2) == 0;
    for (Axis& axis : grid.axes) {
      axis.cellCentred = onCells;
      if (axis.size == 1) continue;
      axis.faces.fill(Boundary(below(3)));
      axis.endRepeats = axis.isPeriodic() && !onCells && below(2) == 0;
      const bool isUneven = below(4) == 0;
      for (int i = 0; i <= axis.size && isUneven; ++i) axis.nodes.push_back(i + 0.2 * std::sin(i));
    }
    const std::optional<Scheme> scheme = schemes[n % 4];
    const double timeStep = scheme || below(2) == 0 ? 0 : 0.01;
    jobs.push_back({grid,
                    {scheme, false, {}, timeStep, timeStep > 0 ? 0.3 : 4},
                    scheme ? 0.3 * below(2) : 4.0,
                    below(2) == 0,
                    scheme && n / 4 % 2 == 1});
  }
  return jobs;
}

/// Solves the job over `grid`, which is the job's grid or a window on it.
std::vector<float> solve(Context& context, const Job& job, const Grid& grid) {
  std::array<MediumStep, 2> ends;
  for (int end = 0; end < 2; ++end) {
    for (int axis = 0; axis < 3 && job.method.scheme; axis += grid.isFlat() ? 2 : 1) {
      ends[end].velocity[axis] = sampledWindow<float>(
          context, grid, [&](int i, int j, int k) { return std::sin(0.3 * (i + j + k) + axis + end) + 0.2; });
    }
  }
  if (job.masked) {
    ends[0].solids = ends[1].solids = sampledWindow<std::uint8_t>(
        context, grid, [](int i, int j, int k) { return scatter(k, i, j) < 0.1; });
  }
  const Field field{
      "c", sampledWindow<float>(context, grid, scatter), job.diffusivity, {{{0.5, 0.1}, {0.7, 0.2}, {1, 0}}}};
  FieldProblem problem = steadyProblem(grid, field, {}, job.method);
  problem.groups[0].medium.load = [&](int step) { return ends[step]; };
  if (job.isUnsteady) problem.clock = InputClock({0, 1.1 * job.method.duration}, 0, false, false);
  return valuesOf<float>(context.device(), solved<float>(context, problem));
}

double thinnestSlabOf(const Job& job) {
  return fieldMemoryNeed(job.grid, job.method, {sizeof(float), 1, true, 0, job.isUnsteady}, false)
      .thinnestSlab;
}

void expectPartOf(const std::vector<float>& whole, const Grid& window, const std::vector<float>& values) {
  double worst = 0;
  forEachRun(window, Samples::All, 0, window.count(), [&](const SampleRun& run) {
    for (std::int64_t n = 0; n < run.length; ++n) {
      const double difference = std::abs(values[run.inWindow + n] - whole[run.inWhole + n]);
      worst = std::isnan(difference) ? infinity<double> : std::max(worst, difference);
    }
  });
  EXPECT_LE(worst, 1e-6);
}

class Windows : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Windows);

TEST_P(Windows, RanksOnOneDeviceAgreeWithTheWholeGridInTheirHalosToo) {
  int number = 0;
  for (const Job& job : randomJobs(32, 3)) {
    const std::vector<float> whole = solve(context(), job, job.grid);
    const int count = std::array{2, 3, 4, 6, 8}[number++ % 5];
    const std::vector<std::string> failures = ThreadRanks::run(count, [&](Ranks& ranks) {
      SCOPED_TRACE(concat("job ", number, ", rank ", ranks.rank()));
      Context shared(device(), {}, ranks);
      const Grid window = windowOfRank(job.grid, ranks, usualHalo(job.method));
      ASSERT_TRUE(window.isWindow());
      expectPartOf(whole, window, solve(shared, job, window));
    });
    EXPECT_EQ(failures, std::vector<std::string>(count));
  }
}

TEST_P(Windows, TheThinnestSlabsAgreeWithTheWholeGrid) {
  int number = 0;
  for (const Job& job : randomJobs(24, 40)) {
    SCOPED_TRACE(concat("job ", number++));
    const double bytes = thinnestSlabOf(job);
    Context streaming(cpuDevice(), {}, oneRank(), {&device(), std::size_t(bytes)});
    expectPartOf(solve(context(), job, job.grid), job.grid, solve(streaming, job, job.grid));
  }
}

TEST_P(Windows, ThickSlabsTakeSeveralStepsAVisitAlongAnyAxis) {
  int number = 0;
  for (Job job : randomJobs(24, 300)) {
    SCOPED_TRACE(concat("job ", number));
    if (const int axis = number++ % 3; job.grid.axes[axis].size > 1)
      std::swap(job.grid.axes[axis], job.grid.axes[2]);
    if (job.method.scheme) job.diffusivity = 0;
    job.method.duration *= 3;
    Context streaming(device().host(), {}, oneRank(), {&device(), std::size_t(7 * thinnestSlabOf(job))});
    expectPartOf(solve(context(), job, job.grid), job.grid, solve(streaming, job, job.grid));
  }
}

// A step moves each value by one sample along every axis, so a wrong corner or edge shows too.
TEST_P(Windows, RimsThatAreSentFirstFillTheHalos) {
  const Grid grid = Grid::uniform({180, 1, 190}, Boundary::Periodic);
  const auto valueAt = [](int i, int, int k) { return i % 180 + 1000 * (k % 190); };
  const std::vector<std::string> failures = ThreadRanks::run(9, [&](Ranks& ranks) {
    Context shared(device(), {}, ranks);
    const Grid window = windowOfRank(grid, ranks, 1);
    const PassExecutor executor(shared, window, 8, true);
    int rims = 0;
    PassExecutor::Buffers arrays{sampledWindow<float>(shared, window, valueAt)};
    for (int step = 0; step < 3; ++step) {
      arrays = executor.apply(1, arrays, [&](const PassRegion& region, const PassExecutor::Buffers& in) {
        rims += int(region.rim >= 0);
        const IndexBox box = region.grid.storedBox();
        const IndexBox moved{{box.begin[0] - 1, 0, box.begin[2] - 1}, {box.end[0] - 1, 1, box.end[2] - 1}};
        const Buffer out = device().duplicate(in[0]);
        copyBox(region.context, box.overlap(moved), {in[0], moved}, {out, box});
        return PassExecutor::Buffers{out};
      });
    }
    EXPECT_EQ(rims, 3 * 4);
    const Buffer exact =
        sampled<float>(device(), grid, [&](int i, int j, int k) { return valueAt(i + 3, j, k + 3); });
    expectPartOf(valuesOf<float>(device(), exact), window, valuesOf<float>(device(), arrays[0]));
  });
  EXPECT_EQ(failures, std::vector<std::string>(9));
}

TEST_P(Windows, BoxesLargeEnoughForRimsAgreeWithTheWholeGrid) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU computes no rims";
  int number = 0;
  for (const auto& [sizes, count] :
       {std::pair{std::array{1300, 1, 1310}, 9}, {{45, 50, 480}, 2}, {{480, 50, 45}, 2}}) {
    for (const Boundary boundary : {Boundary::Periodic, Boundary::FixedValue}) {
      for (Job job : {Job{{}, {{}, false, {}, 0.02, 0.5}, 4, false},
                      Job{{}, {Scheme::MacCormack, false, {}, 0, 4}, 0, false},
                      Job{{}, {Scheme::MacCormack, false, {}, 0, 4}, 0, false, true},
                      Job{{}, {Scheme::SemiLagrangian, false, {}, 0, 4}, 3, true},
                      Job{{}, {Scheme::Conservative, false, {}, 0, 2}, 0, true}}) {
        SCOPED_TRACE(concat("job ", number++));
        job.grid = Grid::uniform(sizes, boundary);
        const std::vector<float> whole = solve(context(), job, job.grid);
        const std::vector<std::string> failures = ThreadRanks::run(count, [&](Ranks& ranks) {
          Context shared(device(), {}, ranks);
          const Grid window = windowOfRank(job.grid, ranks, usualHalo(job.method));
          EXPECT_GT(Rims::samplesOf(window), 0);
          expectPartOf(whole, window, solve(shared, job, window));
        });
        EXPECT_EQ(failures, std::vector<std::string>(count));
      }
    }
  }
}

TEST_P(Windows, FollowAWholeGridThatACardFuses) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU fuses smaller grids";
  int number = 0;
  for (const std::array<int, 3>& sizes : {std::array{101, 103, 105}, {355, 10, 351}}) {
    for (const Boundary boundary : {Boundary::Periodic, Boundary::FixedValue}) {
      const Grid grid = Grid::uniform(sizes, boundary);
      const bool masked = boundary != Boundary::Periodic;
      for (const Job& job : {Job{grid, {{}, false, {}, 0.02, 0.3}, 4, masked},
                             Job{grid, {Scheme::MacCormack, false, {}, 0, 4}, 0, masked},
                             Job{grid, {Scheme::MacCormack, false, {}, 0, 4}, 0, false, true}}) {
        SCOPED_TRACE(concat("job ", number++));
        const std::vector<float> whole = solve(context(), job, grid);
        const std::vector<std::string> failures = ThreadRanks::run(4, [&](Ranks& ranks) {
          Context shared(device(), {}, ranks);
          const Grid window = windowOfRank(grid, ranks, usualHalo(job.method));
          expectPartOf(whole, window, solve(shared, job, window));
        });
        EXPECT_EQ(failures, std::vector<std::string>(4));
        const double bytes = thinnestSlabOf(job);
        Context streaming(cpuDevice(), {}, oneRank(), {&device(), std::size_t(bytes)});
        expectPartOf(whole, grid, solve(streaming, job, grid));
      }
    }
  }
}

TEST_P(Windows, AgreeWhenSeveralFusedPassesLieBetweenExchanges) {
  int number = 0;
  for (const std::array<int, 3>& sizes : {std::array{41, 70, 90}, {90, 6, 75}, {7, 80, 85}, {85, 1, 90}}) {
    for (const Boundary boundary : {Boundary::Periodic, Boundary::FixedValue, Boundary::ZeroGradient}) {
      SCOPED_TRACE(concat("job ", number));
      const Job job{Grid::uniform(sizes, boundary), {{}, false, {}, 0.02, 0.9}, 4, number++ % 2 == 0};
      const std::vector<float> whole = solve(context(), job, job.grid);
      for (const int halo : {usualHalo(job.method), 19}) {
        const std::vector<std::string> failures = ThreadRanks::run(4, [&](Ranks& ranks) {
          Context shared(device(), {}, ranks);
          const Grid window = windowOfRank(job.grid, ranks, halo);
          expectPartOf(whole, window, solve(shared, job, window));
        });
        EXPECT_EQ(failures, std::vector<std::string>(4));
      }
    }
  }
}

TEST(Partition, EverySampleHasOneOwnerAndACubeIsCutIntoCubes) {
  for (const int ranks : {1, 2, 5, 12, 1000}) {
    const Grid grid = Grid::uniform({7, 5, 11}, Boundary::Periodic);
    const Partition partition(grid, ranks, 2);
    std::int64_t owned = 0;
    for (int part = 0; part < partition.parts(); ++part) {
      const IndexBox box = partition.owned(part);
      owned += box.count();
      for (std::int64_t n = 0; n < box.count(); ++n) ASSERT_EQ(partition.ownerOf(box.sampleAt(n)), part);
    }
    EXPECT_EQ(owned, grid.count());
  }
  const IndexBox last = Partition(Grid::uniform({4096, 4096, 4096}, Boundary::Periodic), 512, 1).owned(511);
  EXPECT_EQ(last.begin, (std::array{3584, 3584, 3584}));
}

TEST(Ranks, AFailureOnOneReachesAllWhereverTheyAre) {
  for (int before = 0; before < 3; ++before) {
    const std::vector<std::string> failures = ThreadRanks::run(3, [&](Ranks& ranks) {
      for (int n = 0; n < 3; ++n) {
        if (n == before && ranks.rank() == 1) throw Error("Rank 1 failed.");
        if (n < 2) ranks.sum(1);
      }
    });
    EXPECT_EQ(failures, std::vector<std::string>(3, "Rank 1 failed."));
  }
}

TEST(Ranks, NanIsTheLargest) {
  ThreadRanks::run(2, [](Ranks& ranks) {
    std::array values{-1.0 - ranks.rank(), ranks.rank() == 0 ? -std::nan("") : infinity<double>};
    ranks.keepLargest(values.data(), 2);
    EXPECT_EQ(values[0], -1);
    EXPECT_TRUE(std::isnan(values[1]));
  });
}

}  // namespace
}  // namespace kinema
