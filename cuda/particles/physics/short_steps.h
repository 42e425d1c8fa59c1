// The steps with physics that meet no wall. This kernel makes no calls, so all of it stays in registers.
#pragma once

#include "particles/physics/short_paths.h"
#include "particles/physics/step_noise.h"

namespace kinema {

/// A tracer's stages, in a flow that has a drift added.
template <class Real>
struct DriftStages : RungeKuttaStages<Real> {
  Vec3<Real> drift;

  KINEMA_HOST_DEVICE Vec3<Real> moveTo(int stage) const {
    return RungeKuttaStages<Real>::moveTo(stage) + this->nodeOf(stage) * this->time * drift;
  }
};

/// `Path` is a GridPath or a MeshPath.
template <class View, class Path, bool Inertial>
struct ShortSteps : PhysicsSweep<View> {
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;
  using PhysicsSweep<View>::physics;

  /// A later round has few particles, and lasts as long as the slowest of them.
  static constexpr int stepsPerRound = 4;

  /// The second time step's weight at the interval's beginning, and what a whole step and a unit of time add.
  Real firstWeight;
  Real weightPerStep;
  Real weightRate;
  /// Receive the particles that GeneralSteps must take on, in any order.
  Handover<Real>* handovers;
  std::uint32_t* handoverCount;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    Handover<Real> at =
        this->handed != nullptr ? this->handed[item] : Handover<Real>{std::uint32_t(item), -1, 0};
    Body<P, Real> body = this->load(at.index);
    const bool isDone = goOn(body, at, this->handed != nullptr ? stepsPerRound : this->stepCount);
    this->store(at.index, body);
    if (!isDone) handovers[countOne(handoverCount)] = at;
  }

  /// Takes at most `steps` after `at`. Unless they end the sweep, returns false with `at` on the latest.
  KINEMA_HOST_DEVICE bool goOn(Body<P, Real>& body, Handover<Real>& at, int steps) const {
    if (!body.p.moves() || body.p.id() < this->firstId) return true;
    const Sphere<Real> sphere = Inertial ? physics.inertia.sphereOf(physics.seedOf(body.p)) : Sphere<Real>{};
    Path path(*this);
    const auto laps = Path::unwind(physics.flow(), body.p);
    const int last = smaller(at.step + steps, this->stepCount - 1);
    at.left = -1;
    while (at.step < last) {
      ++at.step;
      if (!tryStep(body, path, sphere, at)) break;
      at.left = -1;
    }
    Path::rewind(body.p, laps);
    return at.step == this->stepCount - 1 && at.left < 0;
  }

private:
  KINEMA_HOST_DEVICE bool tryStep(Body<P, Real>& body, Path& path, const Sphere<Real>& sphere,
                                  Handover<Real>& at) const {
    double delay = 0;
    const Real length = this->cutToLife(body.p, at.step, delay);
    if (!(length > 0)) return true;
    Real weight = firstWeight + Real(this->firstStep + at.step) * weightPerStep;
    if (this->cutsSteps) weight += weightRate * Real(delay);
    Real longest = length;
    for (at.left = length; at.left > 0;) {
      const Real weightNow = Path::isUnsteady ? weight + weightRate * (length - at.left) : 0;
      const Vector fluid = path.start(body.p, weightNow);
      const Vector drift = path.stretched(body.p, physics.drift);
      if (Inertial && !body.hasBegun()) {
        const Vector* given = physics.inertia.velocities;
        body.velocity =
            given != nullptr ? path.stretched(body.p, given[physics.seedOf(body.p)]) : fluid + drift;
      }
      const Vector heading = Inertial ? fasterOf(fluid + drift, body.velocity) : fluid + drift;
      Real part = nextPart(at.left, length, path.partsIn(heading, at.left, physics.rule, 1));
      if constexpr (Inertial) {
        part = smaller(part, longest);
        const auto measure = path.measureAt(body.p);
        DragStages<Real, std::decay_t<decltype(measure)>> stages(
            sphere, measure, part, body.velocity, fluid, drift,
            path.stretched(body.p, physics.inertia.gravity));
        // Gravity may take a sphere far further than its velocity at the start would.
        const bool isShort = path.partsIn(stages.moveTo(1), 1, physics.rule, 1) <= 1;
        if (!isShort || !path.tryPart(body.p, stages, weightNow, weightRate * part)) {
          longest = part / 2;
          if ((isShort && (stages.isSmooth() || path.isBlocked())) || longest < length / mostSubsteps)
            return false;
          continue;
        }
        body.velocity = stages.endVelocity();
        longest *= Real(1.5);
      } else {
        const TracerMotion<Real>& motion = physics.view.stepper.motion;
        DriftStages<Real> stages{{motion.tableau.stages, motion.direction * part, fluid}, drift};
        if (!path.tryPart(body.p, stages, weightNow, weightRate * part)) return false;
      }
      body.p.resume();
      at.left -= part;
    }
    return !physics.dispersion.isOn() || tryShift(body.p, path, length, this->stepsBefore + at.step);
  }

  KINEMA_HOST_DEVICE bool tryShift(P& p, Path& path, Real length, std::int64_t stepNumber) const {
    const Dispersion<Real>& dispersion = physics.dispersion;
    if (dispersion.factors[0] != nullptr || !path.mayShift()) return false;
    const Vector normals = StepNoise<Real>(dispersion, p.id(), stepNumber).normals;
    const Vector spread = path.stretched(p, std::sqrt(length) * dispersion.spread);
    const Vector move{normals.x * spread.x, normals.y * spread.y, normals.z * spread.z};
    return path.tryShift(p, physics.flow().alongGreatCircle(p, move),
                         Real(physics.looksForWalls() ? safeDeviations : 0) * spread);
  }
};

}  // namespace kinema
