#include "particles/particle_problem.h"

#include <algorithm>

#include "particles/particle.h"

namespace kinema {

MemoryNeed particleMemoryNeed(const ParticleProblem& problem, std::int64_t ownSeeds, int parts,
                              bool usesDouble, bool onGpu) {
  const double value = usesDouble ? sizeof(double) : sizeof(float);
  double particle = usesDouble ? sizeof(Particle<double>) : sizeof(Particle<float>);
  const PhysicsProblem& physics = problem.physics;
  for (const std::size_t bytes : physics.carriedBytes(std::size_t(value))) particle += double(bytes);
  double tables =
      double(physics.releaseTimes.size() * sizeof(double)) + 3 * value * double(physics.drifts.size());
  if (const auto& inertia = physics.inertia)
    tables += value * double(inertia->diameter.each.size() + inertia->density.each.size() +
                             3 * inertia->velocities.size());
  constexpr double facetBytes = 220;
  tables += facetBytes * double(physics.facets.size());
  const auto seeds = double(ownSeeds);
  const double releases = problem.method.releasesBy(std::abs(problem.method.duration));
  const double shown = seeds * releases;
  const double particles = std::max(shown, double(problem.seedCount) * releases / parts);

  // The state and its successor, and the part of a frame that is exported at once. On several ranks the sets
  // of particles have spare capacity, and migration makes a third copy.
  const double states = parts > 1 ? 3.75 : 2;
  // With physics, two lists of the steps that are handed over may take a little more than that part.
  double scratch = 4 * value + (problem.needsPhysics() ? 8 : 4);
  // A card exports the rest of a frame while the first arrays are still on their way to the host.
  if (onGpu) scratch += (3 + physics.integrands.components) * value + 4;
  const double working = tables + seeds * 3 * value + particles * (states * particle + scratch);
  // Seven values, a status, an exit patch, an id and a vertex, in this frame and the last.
  const double frames =
      2 * shown * ((7 + physics.integrands.components) * value + 3 + 3 * sizeof(std::int64_t));
  return {working + (onGpu ? 0 : frames), frames};
}

}  // namespace kinema
