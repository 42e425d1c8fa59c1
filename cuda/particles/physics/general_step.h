// The parts of a step with physics that the short path cannot take.
#pragma once

#include "grid/interpolation.h"
#include "particles/physics/random_walk.h"
#include "particles/physics/traveller.h"

namespace kinema {

template <class View>
struct PhysicsSweep {
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  /// A particle in the course of a step.
  struct Walker : Body<P, Real> {
    double latestCrossing;
    Vector blocked;  ///< see Traveller
  };

  PhysicsView<View> physics;
  const P* from;
  P* to;  ///< may be `from`, as may the next two
  const Vector* velocitiesFrom;
  Vector* velocitiesTo;
  const double* integralsFrom;
  double* integralsTo;
  std::uint32_t firstId;  ///< particles before this one stay as they are
  bool hasShortPath;
  bool cutsSteps;  ///< whether a life may begin or end within a step
  Texture textures[2];
  double begin;   ///< of the interval
  int firstStep;  ///< counted from there
  int stepCount;
  std::int64_t stepsBefore;  ///< in the whole run
  double wholeStep;
  Real length;  ///< of each step here: less than wholeStep for a partial one

  /// A particle in a solid stops, or else waits for the fluid to come back.
  KINEMA_OUT_OF_LINE Walker travel(Walker walker, std::int64_t index, double elapsed, Real time) const {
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
    Traveller<View> traveller(physics, watcher, walker);
    p = physics.view.stepper.follow(p, elapsed, time, traveller);
    return {{p, traveller.velocity()}, watcher.latestCrossing(), walker.blocked + traveller.blocked()};
  }

  /// A particle that has just slipped into a wall takes its random move too, with the rest of its step. That
  /// may save it, and makes the share that is absorbed right at any step.
  KINEMA_OUT_OF_LINE Walker disperse(Walker walker, std::int64_t index, double elapsed, Real time,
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
    walker.p.stop(physics.absorb(walker.p, end.hit), elapsed + end.fraction * time - birth);
    if (end.hit.obstacle != Obstacle::Opening) countOne(&physics.tallies->swallowed);
    return walker;
  }

  KINEMA_HOST_DEVICE PathWatcher<View> watcherOf(const Walker& walker, std::int64_t index) const {
    return {physics, integralsTo + index * physics.integrandCount, walker.latestCrossing};
  }
};

}  // namespace kinema
