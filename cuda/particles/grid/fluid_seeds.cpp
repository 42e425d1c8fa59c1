#include "particles/grid/fluid_seeds.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "core/counter_random.h"
#include "core/rank_lists.h"
#include "grid/windows/halo.h"
#include "particles/grid/particle_flow.h"

namespace kinema {
namespace {

/// Fluid cells in a row along axis 0, in the whole grid's indices.
struct Run {
  int begin, end, j, k;
};

std::vector<Run> ownedRuns(const Grid& grid, const Links* links) {
  const IndexBox stored = grid.storedBox();
  const IndexBox owned = grid.ownedBox().overlap(
      {{}, {grid.axes[0].whole().size, grid.axes[1].whole().size, grid.axes[2].whole().size}});
  std::vector<Run> runs;
  for (int k = owned.begin[2]; k < owned.end[2]; ++k) {
    for (int j = owned.begin[1]; j < owned.end[1]; ++j) {
      const std::int64_t row = stored.indexOf({0, j, k});
      for (int i = owned.begin[0]; i < owned.end[0]; ++i) {
        const int begin = i;
        while (i < owned.end[0] && links[row + i] != 0) ++i;
        if (i > begin) runs.push_back({begin, i, j, k});
      }
    }
  }
  return runs;
}

/// Collective. The runs of all ranks in the order of the cells, joined again where a boundary between ranks
/// split them.
std::vector<Run> allRuns(Context& context, const Grid& grid, const Buffer& links) {
  std::vector<Run> runs = ownedRuns(grid, context.device().download(links).as<Links>());
  if (!grid.halo) return runs;
  if (context.ranks().rank() >= grid.halo->partition().parts()) runs.clear();
  std::vector<Run> parted = joinLists(context.ranks(), runs);
  std::sort(parted.begin(), parted.end(), [](const Run& one, const Run& other) {
    return std::tie(one.k, one.j, one.begin) < std::tie(other.k, other.j, other.begin);
  });
  runs.clear();
  for (const Run& run : parted) {
    if (!runs.empty() && runs.back().k == run.k && runs.back().j == run.j && runs.back().end == run.begin) {
      runs.back().end = run.end;
    } else {
      runs.push_back(run);
    }
  }
  return runs;
}

/// Picks fluid cells by volume: first a run, then one of its cells. Without runs, all cells are fluid.
class FluidCells {
public:
  FluidCells(const Grid& grid, std::vector<Run> runs) : runs_(std::move(runs)) {
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = grid.axes[a].whole();
      size_[a] = axis.size;
      volumeBefore_[a].push_back(0);
      for (int i = 0; i < axis.size; ++i)
        volumeBefore_[a].push_back(volumeBefore_[a].back() + axis.volume(i));
    }
    for (const auto& [begin, end, j, k] : runs_) {
      volumeBeforeRun_.push_back(volumeBeforeRun_.back() +
                                 volume(0, begin, end) * volume(1, j, j + 1) * volume(2, k, k + 1));
    }
  }

  Vec3<int> pick(CounterRandom& random) const {
    const auto along = [&](int a, int begin, int end) {
      return pickFrom(volumeBefore_[a], begin, end, random);
    };
    if (runs_.empty()) return {along(0, 0, size_[0]), along(1, 0, size_[1]), along(2, 0, size_[2])};
    const Run& run = runs_[pickFrom(volumeBeforeRun_, 0, runs_.size(), random)];
    return {along(0, run.begin, run.end), run.j, run.k};
  }

private:
  static int pickFrom(const std::vector<double>& before, std::size_t begin, std::size_t end,
                      CounterRandom& random) {
    const double target = mix(before[begin], before[end], random.uniform());
    return int(std::upper_bound(&before[begin + 1], &before[end], target) - before.data()) - 1;
  }

  double volume(int a, int begin, int end) const { return volumeBefore_[a][end] - volumeBefore_[a][begin]; }

  std::array<int, 3> size_{};
  std::array<std::vector<double>, 3> volumeBefore_;
  std::vector<Run> runs_;
  std::vector<double> volumeBeforeRun_{0};
};

}  // namespace

template <class Real>
Buffer seedsFillingFluid(Context& context, const GridProblem& problem, std::uint64_t randomSeed,
                         const SeedRange& own, const Buffer& links) {
  const FluidCells cells(problem.grid, links ? allRuns(context, problem.grid, links) : std::vector<Run>());
  // Rounding must not carry a seed into the solid next door.
  const double filled = links ? 0.99 : 1;
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    context.poll();
    for (std::int64_t n = 0; n < count; ++n) {
      CounterRandom random(randomSeed, own.first + first + n);
      const Vec3<int> cell = cells.pick(random);
      Vec3d point = problem.placement.origin;
      for (int a = 0; a < 3; ++a) {
        const Axis& axis = problem.grid.axes[a].whole();
        const double offset =
            mix(-reachOfCell(axis, cell[a], false), reachOfCell(axis, cell[a], true), random.uniform());
        double position = axis.centre(cell[a]) + filled * offset;
        if (position < 0)
          position += axis.node(axis.size - 1) + axis.gap(-1);  // before a periodic axis's first point
        point += position * problem.placement.basis[a];
      }
      static_cast<Vec3<Real>*>(planes[0])[n] = point.as<Real>();
    }
  };
  return context.device().upload(1, own.count, sizeof(Vec3<Real>), fill).front();
}

template Buffer seedsFillingFluid<float>(Context&, const GridProblem&, std::uint64_t, const SeedRange&,
                                         const Buffer&);
template Buffer seedsFillingFluid<double>(Context&, const GridProblem&, std::uint64_t, const SeedRange&,
                                          const Buffer&);

}  // namespace kinema
