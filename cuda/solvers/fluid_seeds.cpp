#include "solvers/fluid_seeds.h"

#include <algorithm>
#include <vector>

#include "solvers/particle_flow.h"

namespace kinema {
namespace {

/// Picks fluid cells by volume: first a run of cells along axis 0, then one of the run.
class FluidCells {
public:
  FluidCells(const Grid& grid, const Links* links) : lattice_(grid.lattice()) {
    for (int a = 0; a < 3; ++a) {
      volumeBefore_[a].push_back(0);
      for (int i = 0; i < grid.axes[a].size; ++i)
        volumeBefore_[a].push_back(volumeBefore_[a].back() + grid.axes[a].volume(i));
    }
    for (int k = 0; k < lattice_.size[2] && links != nullptr; ++k) {
      for (int j = 0; j < lattice_.size[1]; ++j) addRuns(links + lattice_.sample(0, j, k).index, j, k);
    }
  }

  Vec3<int> pick(CounterRandom& random) const {
    const auto along = [&](int a, int begin, int end) {
      return pickFrom(volumeBefore_[a], begin, end, random);
    };
    if (runs_.empty())
      return {along(0, 0, lattice_.size[0]), along(1, 0, lattice_.size[1]), along(2, 0, lattice_.size[2])};
    const Run& run = runs_[pickFrom(volumeBeforeRun_, 0, runs_.size(), random)];
    return {along(0, run.begin, run.end), run.j, run.k};
  }

private:
  struct Run {
    int begin, end, j, k;
  };

  static int pickFrom(const std::vector<double>& before, std::size_t begin, std::size_t end,
                      CounterRandom& random) {
    const double target = mix(before[begin], before[end], random.uniform());
    return int(std::upper_bound(&before[begin + 1], &before[end], target) - before.data()) - 1;
  }

  double volume(int a, int begin, int end) const { return volumeBefore_[a][end] - volumeBefore_[a][begin]; }

  void addRuns(const Links* row, int j, int k) {
    for (int i = 0; i < lattice_.size[0]; ++i) {
      const int begin = i;
      while (i < lattice_.size[0] && row[i] != 0) ++i;
      if (i == begin) continue;
      runs_.push_back({begin, i, j, k});
      volumeBeforeRun_.push_back(volumeBeforeRun_.back() +
                                 volume(0, begin, i) * volume(1, j, j + 1) * volume(2, k, k + 1));
    }
  }

  Lattice lattice_;
  std::array<std::vector<double>, 3> volumeBefore_;
  std::vector<Run> runs_;
  std::vector<double> volumeBeforeRun_{0};
};

}  // namespace

template <class Real>
Buffer seedsFillingFluid(Context& context, const ParticleProblem& problem, const Buffer& links) {
  const Buffer hostLinks = links ? context.device().download(links) : Buffer();
  const FluidCells cells(problem.grid, hostLinks.as<Links>());
  // Rounding must not carry a seed into the solid next door.
  const double filled = links ? 0.99 : 1;
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    context.poll();
    for (std::int64_t n = 0; n < count; ++n) {
      CounterRandom random(problem.method.randomSeed, first + n);
      const Vec3<int> cell = cells.pick(random);
      Vec3d point = problem.placement.origin;
      for (int a = 0; a < 3; ++a) {
        const Axis& axis = problem.grid.axes[a];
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
  return context.device().upload(1, problem.seedCount, sizeof(Vec3<Real>), fill).front();
}

template Buffer seedsFillingFluid<float>(Context&, const ParticleProblem&, const Buffer&);
template Buffer seedsFillingFluid<double>(Context&, const ParticleProblem&, const Buffer&);

}  // namespace kinema
