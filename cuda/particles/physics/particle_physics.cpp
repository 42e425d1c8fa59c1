#include "particles/physics/particle_physics.h"

#include <algorithm>

namespace kinema {

InputInterval narrowed(InputInterval interval, const PhysicsProblem& physics, double elapsed) {
  for (const InputClock& clock :
       {physics.integrands.clock, physics.wind ? physics.wind->clock : InputClock()}) {
    const InputInterval other = clock.intervalAfter(elapsed);
    interval.begin = std::max(interval.begin, other.begin);
    interval.end = std::min(interval.end, other.end);
  }
  return interval;
}

double fastestSlip(const InertiaProblem& inertia, const Vec3d& cellsPerLength, double duration) {
  const auto inCells = [&](const Vec3d& v) {
    return largestMagnitude(Vec3d{v.x * cellsPerLength.x, v.y * cellsPerLength.y, v.z * cellsPerLength.z});
  };
  const double gravity = lengthOf(inertia.gravity);
  double fastest = 0;
  for (std::size_t seed = 0; seed < inertia.tableLength(); ++seed) {
    const double size = inertia.diameter.of(seed);
    const double relaxation = inertia.relaxationTime(seed);
    // Terminal speeds over gravity: under Stokes's drag, under Newton's, and with none in the whole run.
    const double stokes =
        std::abs(inertia.density.of(seed) - inertia.fluidDensity) * size * size / inertia.perMass;
    const double newton = std::sqrt(stokes * 24 / (0.44 * inertia.reynolds * size * gravity));
    const double falling = stokes > 0 ? std::min({stokes, newton, stokes * duration / relaxation}) : 0;
    const double thrown = inertia.velocities.empty() ? 0 : inCells(inertia.velocities[seed]);
    fastest =
        std::max(fastest, falling * inCells(inertia.gravity) + thrown * std::min(1.0, relaxation / duration));
  }
  return fastest;
}

}  // namespace kinema
