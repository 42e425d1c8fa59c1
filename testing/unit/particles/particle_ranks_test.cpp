// Particles that migrate between ranks take exactly the steps that they take on one rank.
#include <random>

#include "core/error.h"
#include "grid/windows/halo.h"
#include "unit/support/each_device.h"
#include "unit/support/particle_problems.h"
#include "unit/support/widening_halo.h"

namespace kinema {
namespace {

struct Job {
  Grid grid;
  ParticleMethod method;
  bool masked = false;
  bool unsteady = false;
  bool onLattice = false;
  int seeds = 150;
};

std::vector<Job> randomJobs(int count) {
  std::mt19937 random(11);
  const auto below = [&](int limit) { return int(random() % limit); };
  std::vector<Job> jobs;
  for (int n = 0; n < count; ++n) {
    Job job{Grid::uniform({3 + below(30), below(3) == 0 ? 1 : 2 + below(9), 2 + below(30)}, {}), {}};
    const bool onCells = below(2) == 0;
    for (Axis& axis : job.grid.axes) {
      axis.cellCentred = onCells;
      if (axis.size == 1) continue;
      axis.faces.fill(below(2) == 0 ? Boundary::Periodic : Boundary::ZeroGradient);
      axis.endRepeats = axis.isPeriodic() && !onCells && below(2) == 0;
      const bool isUneven = below(5) == 0;
      for (int i = 0; i <= axis.size && isUneven; ++i) axis.nodes.push_back(i + 0.8 * std::sin(i));
    }
    job.onLattice = n % 4 == 3;
    job.method.integrator = ParticleIntegrator(n % 3);
    job.method.duration = below(3) == 0 ? -8 : 8;
    job.method.timeStep = below(2) * 2;
    job.method.diffusivity = below(3) == 0 ? 0.4 : 0;
    job.method.injectionInterval = !job.onLattice && below(2) == 0 ? 2.3 : 0;
    job.masked = below(2) == 0;
    job.unsteady = below(2) == 0;
    jobs.push_back(job);
  }
  return jobs;
}

/// Each particle's numbers, by its id.
using Shown = std::map<std::int64_t, std::vector<float>>;

template <class Value, class Function>
Buffer windowSamples(Context& context, const Grid& grid, const Function& value) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (std::int64_t n = 0; n < count; ++n) {
      const std::array<int, 3> at = grid.wholeBox().sampleAt(first + n);
      static_cast<Value*>(planes[0])[n] = Value(value(at[0], at[1], at[2]));
    }
  };
  return uploadWindow(context, grid, 1, sizeof(Value), fill).front();
}

GridParticles problemOf(Context& context, const Job& job, const Grid& grid) {
  GridParticles problem = particlesIn(grid, {}, job.seeds);
  problem.method = job.method;
  if (job.unsteady) problem.clock = InputClock({-9, 0, 3, 9}, 0, job.method.duration < 0, false);
  problem.medium.load = [&context, &job, grid](int step) {
    MediumStep medium;
    for (int a = 0; a < 3; a += grid.isFlat() ? 2 : 1) {
      medium.velocity[a] = windowSamples<float>(
          context, grid, [&](int i, int j, int k) { return std::sin(0.2 * (i + j - k) + a + step) + 0.6; });
    }
    const auto isSolid = [](int i, int j, int k) { return scatter(k, i, j) < 0.05; };
    if (job.masked) medium.solids = windowSamples<std::uint8_t>(context, grid, isSolid);
    return medium;
  };
  if (job.onLattice) {
    // The lattice overhangs the smaller grids.
    problem.seedLattice = {{15, 1, job.seeds / 15},
                           {0.25, 0, 0.25},
                           {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                           {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  }
  return problem;
}

Shown solve(Context& context, const Job& job, const Grid& grid) {
  ParticleSolver solver = problemOf(context, job, grid).solver<float>(context);
  const State state = Timeline(context, solver).stateAt(7.9);
  Shown shown;
  const auto add = [&](std::int64_t id, const Buffer& tuples, std::int64_t place, int components) {
    std::copy_n(tuples.as<float>() + place * components, components, std::back_inserter(shown[id]));
  };
  if (job.onLattice) {
    const SeedRange rows = evenPart(job.seeds / 15, context.ranks());
    const IndexBox part{{0, 0, int(rows.first)}, {15, 1, int(rows.first + rows.count)}};
    const LyapunovField field = lyapunovField<float>(solver.snapshot(state), part);
    for (std::int64_t n = 0; n < part.count(); ++n) {
      add(15L * rows.first + n, field.exponents, n, 1);
      add(15L * rows.first + n, field.flowMap, n, 3);
    }
    return shown;
  }
  const Buffer points = solver.snapshot(state).positions().points;
  const ParticleMotion motion = solver.snapshot(state).motion();
  const Buffer samples = solver.snapshot(state).sample({{windowSamples<float>(context, grid, scatter)}});
  for (std::int64_t n = 0; n < solver.count(state); ++n) {
    const std::int64_t id = solver.ownSeeds().idAt(n);
    add(id, points, n, 3);
    add(id, motion.velocities, n, 3);
    add(id, motion.ages, n, 1);
    add(id, samples, n, 1);
    shown[id].push_back(float(motion.statuses.as<std::uint8_t>()[n]));
  }
  return shown;
}

class DistributedParticles : public EachDevice {
protected:
  /// Returns how often the halo had to be widened.
  int expectSerialResult(const Job& job, int rankCount, int firstHalo, double tolerance = 0) {
    std::vector<Shown> parts(rankCount);
    const int restarts = runWideningHalo(device(), rankCount, firstHalo, [&](Context& shared, int halo) {
      parts[shared.ranks().rank()] = solve(shared, job, windowOfRank(job.grid, shared.ranks(), halo));
    });
    const Shown whole = solve(context(), job, job.grid);
    std::size_t count = 0;
    int wrong = 0;
    const auto agree = [&](float one, float other) {
      return std::abs(one - other) <= tolerance || (std::isnan(one) && std::isnan(other));
    };
    for (const Shown& part : parts) {
      count += part.size();
      for (const auto& [id, numbers] : part)
        wrong += int(!std::equal(numbers.begin(), numbers.end(), whole.at(id).begin(), agree));
    }
    EXPECT_EQ(count, whole.size());
    EXPECT_EQ(wrong, 0);
    return restarts;
  }
};
KINEMA_ON_EACH_DEVICE(DistributedParticles);

TEST_P(DistributedParticles, AgreeWithOneRankBitForBit) {
  int number = 0;
  int restarts = 0;
  for (const Job& job : randomJobs(40)) {
    SCOPED_TRACE(concat("job ", number));
    restarts += expectSerialResult(job, std::array{2, 3, 4, 6, 8}[number % 5], number % 7 < 3 ? 1 : 8);
    ++number;
  }
  EXPECT_GT(restarts, 0);
}

TEST_P(DistributedParticles, MayBeFewerThanTheRanks) {
  Job job{Grid::uniform({2, 1, 2}, Boundary::Periodic), {}};
  job.method.duration = 8;
  job.masked = true;
  job.seeds = 2;
  expectSerialResult(job, 6, 1);
}

TEST_P(DistributedParticles, AreSortedWithinAWindow) {
  Job job{Grid::uniform({300, 1, 230}, Boundary::Periodic), {}};
  job.method.duration = 8;
  job.seeds = 70000;
  expectSerialResult(job, 2, 8);
}

// Hardware interpolation's weights have 8 bits, and a window rounds its coordinates differently.
TEST_P(DistributedParticles, ReadTheHardwareInTheirWindow) {
  Job job{Grid::uniform({9, 8, 60}, Boundary::Periodic), {}};
  job.method.duration = 8;
  job.method.wantsHardware = true;
  job.onLattice = true;
  expectSerialResult(job, 3, 8, device().isGpu() ? 0.05 : 0);
}

}  // namespace
}  // namespace kinema
