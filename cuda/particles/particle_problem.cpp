#include "particles/particle_problem.h"

#include "grid/windows/halo.h"

namespace kinema {

MemoryNeed particleMemoryNeed(const ParticleProblem& problem, std::int64_t ownSeeds, bool usesDouble,
                              bool onGpu) {
  const double value = usesDouble ? sizeof(double) : sizeof(float);
  const double particle = usesDouble ? sizeof(Particle<double>) : sizeof(Particle<float>);
  const auto seeds = double(ownSeeds);
  const double releases = problem.method.releasesBy(std::abs(problem.method.duration));
  const double shown = seeds * releases;
  const Grid& grid = problem.grid;
  const double moved =
      double(problem.seedCount) * releases / (grid.halo ? grid.halo->partition().parts() : 1);
  const double particles = std::max(shown, moved);

  // Each time step has its planes, their packed copy and perhaps a texture.
  const double timeStep =
      ((grid.isFlat() ? 2 : 3) + 4) * value + (problem.method.wantsHardware && onGpu ? 20 : 0);
  const double unstretched = grid.startsWithLongitude ? value : 0;
  constexpr double tableBytes = 9 * sizeof(double);
  const double flow =
      double(grid.count()) * (timeStep * (problem.clock.isSteady() ? 1 : 2) + unstretched + solidBytes) +
      tableBytes * (double(grid.axes[0].size) + grid.axes[1].size + grid.axes[2].size);

  // The state and its successor, and the part of a frame that is exported at once. On a distributed grid the
  // sets of particles have spare capacity, and migration makes a third copy.
  const double states = grid.halo ? 3.75 : 2;
  const double working = flow + seeds * 3 * value + particles * (states * particle + 4 * value + 2);
  // Seven values, a status, an id and a vertex, in this frame and the last.
  const double frames = 2 * shown * (7 * value + 1 + 3 * sizeof(std::int64_t));
  return {working + (onGpu ? 0 : frames), frames};
}

}  // namespace kinema
