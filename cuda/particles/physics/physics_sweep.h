// Many steps of one particle with physics. Each part of a step tries the flow's short path, as a plain
// tracer's does, and otherwise goes to ParticleStepper.
#pragma once

#include "core/algorithms/items.h"
#include "core/warp_lanes.h"
#include "particles/physics/short_paths.h"

namespace kinema {

/// A tracer's stages, in a flow that has a drift added.
template <class Real>
struct DriftStages : RungeKuttaStages<Real> {
  Vec3<Real> drift;

  KINEMA_HOST_DEVICE Vec3<Real> moveTo(int stage) const {
    return RungeKuttaStages<Real>::moveTo(stage) + this->nodeOf(stage) * this->time * drift;
  }
};

/// One kernel holds every form of the short path, since each kernel has its own copy of the general step.
template <class View, bool Inertial>
struct SweepWithPhysics : PhysicsSweep<View> {
  using Real = typename View::Real;
  using Vector = Vec3<Real>;
  using Walker = typename PhysicsSweep<View>::Walker;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const WarpLanes lanes;
    const PhysicsView<View>& physics = this->physics;
    Walker walker{{this->from[index], Inertial ? this->velocitiesFrom[index] : Vector{}}, 0, {}};
    for (std::int64_t n = index * physics.integrandCount; n < (index + 1) * physics.integrandCount; ++n)
      this->integralsTo[n] = this->integralsFrom[n];
    if (walker.p.moves() && walker.p.id() >= this->firstId)
      withShortPath<!Inertial>(*this, [&](auto path) { takeSteps(walker, path, index); });
    lanes.rejoin();
    this->to[index] = walker.p;
    if (Inertial) this->velocitiesTo[index] = walker.velocity;
  }

  template <class Path>
  KINEMA_HOST_DEVICE void takeSteps(Walker& walker, Path& path, std::int64_t index) const {
    const PhysicsView<View>& physics = this->physics;
    const Sphere<Real> sphere =
        Inertial ? physics.inertia.sphereOf(physics.seedOf(walker.p)) : Sphere<Real>{};
    const auto laps = Path::unwind(physics.flow(), walker.p);
    for (int n = 0; n < this->stepCount && walker.p.moves(); ++n) {
      double elapsed = this->begin + (this->firstStep + n) * this->wholeStep;
      Real length = this->length;
      if (this->cutsSteps && !cutToLife(walker, elapsed, length)) continue;
      walker.blocked = {};
      for (Real left = length; left > 0 && walker.p.moves();) {
        const double now = elapsed + (length - left);
        Real part = left;
        if (!tryPart(walker, path, sphere, now, length, part)) {
          walker = this->travel(walker, index, now, part);
          path.forget();
        }
        left -= part;
      }
      if (!physics.dispersion.isOn() || tryShift(walker, path, length, this->stepsBefore + n)) continue;
      if (walker.p.moves() || (physics.slips && walker.p.status() == ParticleStatus::StoppedAtSolid)) {
        walker = this->disperse(walker, index, elapsed, length, this->stepsBefore + n);
        path.forget();
      }
    }
    Path::rewind(walker.p, laps);
  }

  /// Returns false if none of the step is within the particle's life.
  KINEMA_HOST_DEVICE bool cutToLife(const Walker& walker, double& elapsed, Real& length) const {
    const double birth = this->physics.birthOf(walker.p);
    const double death = birth + this->physics.maximumAge;
    if (birth <= elapsed && death >= elapsed + length) return true;
    const double end = smaller(elapsed + length, death);
    elapsed = larger(elapsed, birth);
    length = Real(end - elapsed);
    return length > 0;
  }

  /// Cuts `part` to what the particle's cell allows, whether or not the short path then takes it.
  template <class Path>
  KINEMA_HOST_DEVICE bool tryPart(Walker& walker, Path& path, const Sphere<Real>& sphere, double elapsed,
                                  Real length, Real& part) const {
    const PhysicsView<View>& physics = this->physics;
    const auto& stepper = physics.view.stepper;
    if (!this->hasShortPath && !Path::dividesSteps) return false;
    const Real weight = Path::isUnsteady ? stepper.clock.weightAt(elapsed) : 0;
    const Vector fluid = path.start(walker.p, weight);
    const Vector drift = physics.slips ? stepper.flow.stretched(walker.p, physics.drift) : Vector{};
    const bool isFaster = Inertial && largestMagnitude(walker.velocity) > largestMagnitude(fluid + drift);
    part = nextPart(part, length,
                    path.partsIn(isFaster ? walker.velocity : fluid + drift, part, physics.rule, 1));
    if (!this->hasShortPath) return false;
    const Real addedWeight = Path::isUnsteady ? Real(stepper.clock.weightRate) * part : 0;
    Vector velocity = walker.velocity;
    if constexpr (Inertial) {
      if (!walker.hasBegun()) {
        if (physics.inertia.velocities != nullptr) return false;
        velocity = fluid + drift;
      }
      const auto start = walker.p;
      DragStages<Real, typename PhysicsView<View>::Measure> stages(
          sphere, {physics.view, start}, part, velocity, fluid, drift,
          stepper.flow.stretched(start, physics.inertia.gravity));
      // Gravity may take a sphere far further than its velocity at the start would.
      if (path.partsIn(stages.moveTo(1), 1, physics.rule, 1) > 1 ||
          !path.tryPart(walker.p, stages, weight, addedWeight))
        return false;
      walker.velocity = stages.endVelocity();
    } else {
      DriftStages<Real> stages{{stepper.motion.tableau.stages, stepper.motion.direction * part, fluid},
                               drift};
      if (!path.tryPart(walker.p, stages, weight, addedWeight)) return false;
    }
    walker.p.resume();
    return true;
  }

  template <class Path>
  KINEMA_HOST_DEVICE bool tryShift(Walker& walker, const Path& path, Real length,
                                   std::int64_t stepNumber) const {
    if constexpr (Path::shifts) {
      const Dispersion<Real>& dispersion = this->physics.dispersion;
      if (!this->hasShortPath || !walker.p.moves() || dispersion.factors[0] != nullptr || !path.mayShift())
        return false;
      const Vector normals = StepNoise<Real>(dispersion, walker.p.id(), stepNumber).normals;
      const Vector spread = std::sqrt(length) * dispersion.spread;
      return path.tryShift(walker.p, {normals.x * spread.x, normals.y * spread.y, normals.z * spread.z},
                           Real(safeDeviations) * spread);
    }
    return false;
  }
};

template <class View, bool Inertial>
inline constexpr bool usesBestSimd<SweepWithPhysics<View, Inertial>> = true;

}  // namespace kinema
