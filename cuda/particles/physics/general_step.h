// The steps with physics that the short path cannot take.
#pragma once

#include "core/warp_lanes.h"
#include "particles/physics/physics_sweep.h"
#include "particles/physics/random_walk.h"
#include "particles/physics/traveller.h"

namespace kinema {

/// Finishes each step that was handed over, or if there are none, takes all the steps of every particle.
template <class View>
struct GeneralSteps : PhysicsSweep<View> {
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;
  using PhysicsSweep<View>::physics;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    take(item, [] {});
  }

  template <class Poll>
  KINEMA_HOST_DEVICE void take(std::int64_t item, const Poll& poll) const {
    const WarpLanes lanes;
    const bool takesAll = this->handed == nullptr;
    Handover<Real> at = takesAll ? Handover<Real>{std::uint32_t(item), 0, this->length} : this->handed[item];
    Body<P, Real> body = this->load(at.index);
    const std::int64_t firstIntegral = std::int64_t(at.index) * physics.integrandCount;
    for (int n = 0; n < physics.integrandCount; ++n)
      this->integralsTo[firstIntegral + n] = this->integralsFrom[firstIntegral + n];
    const int end = body.p.id() < this->firstId || at.left < 0 ? 0 : takesAll ? this->stepCount : at.step + 1;
    for (; at.step < end && body.p.moves(); ++at.step) {
      poll();
      body = finish(body, at);
    }
    lanes.rejoin();
    this->store(at.index, body);
  }

  KINEMA_OUT_OF_LINE Body<P, Real> finish(Body<P, Real> body, Handover<Real> at) const {
    double delay = 0;
    const Real length = this->cutToLife(body.p, at.step, delay);
    if (!(length > 0)) return body;
    const double elapsed = this->startOf(at.step) + delay;
    Walker walker{body, 0, {}};
    int tries = 0;
    for (Real left = smaller(at.left, length); left > 0 && walker.p.moves();) {
      const Real part = nextPart(left, length, partsIn(walker, elapsed + (length - left), left));
      walker = travel(walker, at.index, elapsed + (length - left), part, tries);
      left -= part;
    }
    const bool mayBeSaved = physics.slips && walker.p.status() == ParticleStatus::StoppedAtSolid;
    if (physics.dispersion.isOn() && (walker.p.moves() || mayBeSaved))
      walker = disperse(walker, at.index, elapsed, length, this->stepsBefore + at.step);
    return walker;
  }

private:
  /// A particle in the course of a step.
  struct Walker : Body<P, Real> {
    double latestCrossing;
    Vector blocked;  ///< see Traveller
  };

  /// On a mesh the run's step suits only the usual cell.
  KINEMA_HOST_DEVICE Real partsIn(const Walker& walker, double elapsed, Real time) const {
    if constexpr (std::is_same_v<View, MeshView<Real>>) {
      const MeshStepper<Real>& stepper = physics.view.stepper;
      ShortPath<Real> path(stepper, stepper.flow.mesh.isSurface(), true);
      const Vector fluid = path.start(walker.p, stepper.clock.weightAt(elapsed));
      return path.partsIn(fasterOf(fluid, walker.velocity), time, physics.rule, 1);
    }
    return 0;
  }

  /// A particle in a solid stops, or else waits for the fluid to come back.
  KINEMA_HOST_DEVICE Walker travel(Walker walker, std::int64_t index, double elapsed, Real time,
                                   int& tries) const {
    P& p = walker.p;
    if (physics.isSolid(p)) {
      if (physics.walls == WallBehavior::Stop)
        p.stop(ParticleStatus::StoppedAtSolid, walker.hasBegun() ? elapsed - physics.birthOf(p) : 0);
      walker.velocity = {};
      return walker;
    }
    if (!walker.hasBegun() && physics.inertia.isOn) walker.velocity = physics.firstVelocityOf(p, elapsed);
    p.resume();
    PathWatcher<View> watcher = watcherOf(walker, index);
    Traveller<View> traveller(physics, watcher, walker, tries);
    p = physics.view.stepper.follow(p, elapsed, time, traveller);
    return {{p, physics.inertia.isOn ? traveller.velocity() : Vector{}},
            watcher.latestCrossing(),
            walker.blocked + traveller.blocked()};
  }

  /// A particle that has just slipped into a wall takes its random move too, with the rest of its step. That
  /// may save it, and makes the share that is absorbed right at any step.
  KINEMA_HOST_DEVICE Walker disperse(Walker walker, std::int64_t index, double elapsed, Real time,
                                     std::int64_t stepNumber) const {
    const auto& stepper = physics.view.stepper;
    if (physics.isSolid(walker.p)) return walker;
    const P start = walker.p;
    const double birth = physics.birthOf(start);
    const Real moved = start.moves() ? time : clampTo(Real(birth + start.ageAtStop - elapsed), Real(0), time);
    walker.p.resume();
    Vector added{};
    Vector slipped{};
    if (physics.slips) {
      const Vector velocity = physics.velocityOf(walker, elapsed + moved);
      const Vector fluid = physics.fluidAt(walker.p, {}, stepper.clock.weightAt(elapsed + moved), {});
      added = stepper.motion.direction * (time - moved) * velocity;
      slipped = added + stepper.motion.direction * moved * (velocity - fluid);
      // A sphere's velocity, unlike a tracer's, has lost what the wall blocked.
      if (physics.inertia.isOn) slipped += walker.blocked;
      if (physics.walls != WallBehavior::Stop) added += walker.blocked;
    }
    PathWatcher<View> watcher = watcherOf(walker, index);
    // The walk's crossings come after those of the rest of the step.
    const double since = larger(elapsed, watcher.latestCrossing());
    const auto span = Real(elapsed + time - since);
    RandomWalk<View> walk(physics, walker.p, elapsed, time, {physics.dispersion, start.id(), stepNumber});
    const auto end = walk.go(
        walker.p, added, slipped,
        [&](const P& from, P to, const Vector& move, Real done, Real left, Real fraction, bool stops) {
          if (physics.surfaces.facets == nullptr) return;
          if (stops) to.stop(ParticleStatus::StoppedAtSolid, 0);
          const Vector made = fraction * move;
          watcher.findCrossings({from,
                                 to,
                                 since + done * span,
                                 left * fraction * span,
                                 made,
                                 {made, made},
                                 {walker.velocity, walker.velocity},
                                 move});
        });
    const bool stops = end.hit.obstacle != Obstacle::None;
    if (stops && !start.moves() && end.fraction < Real(1e-3))
      return {{start, walker.velocity}, walker.latestCrossing, {}};
    watcher.integrateJump(start, walker.p, elapsed + time / 2, moved, stops ? end.fraction * time : time);
    if (!stops) return walker;
    if (end.hit.obstacle == Obstacle::Opening && !end.hit.isNamed && physics.walls != WallBehavior::Stop &&
        physics.isHardlyCrossed(walker.p, end.hit.normal, elapsed))
      countOne(&physics.tallies->leaked);
    // An age of 0 would say that it was seeded in a solid.
    walker.p.stop(physics.absorb(walker.p, end.hit),
                  elapsed + larger(end.fraction, Real(1e-6)) * time - birth);
    if (end.hit.obstacle != Obstacle::Opening) countOne(&physics.tallies->swallowed);
    return walker;
  }

  KINEMA_HOST_DEVICE PathWatcher<View> watcherOf(const Walker& walker, std::int64_t index) const {
    return {physics, this->integralsTo + index * physics.integrandCount, walker.latestCrossing};
  }
};

}  // namespace kinema
