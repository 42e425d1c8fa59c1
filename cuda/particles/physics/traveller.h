// The mover that ParticleStepper follows for a particle with physics: its motion law, and its way with walls.
#pragma once

#include "particles/physics/path_watcher.h"
#include "particles/physics/support.h"

namespace kinema {

template <class View>
class Traveller {
public:
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  KINEMA_HOST_DEVICE Traveller(const PhysicsView<View>& physics, PathWatcher<View>& watcher,
                               const Body<P, Real>& body, int& tries)
      : physics_(physics),
        watcher_(watcher),
        birth_(physics.birthOf(body.p)),
        velocity_(body.velocity),
        tries_(tries) {}

  KINEMA_HOST_DEVICE const Vector& velocity() const { return velocity_; }
  /// How much further the particle would have slipped through the fluid, but for the walls that it slid
  /// along.
  KINEMA_HOST_DEVICE const Vector& blocked() const { return blocked_; }
  KINEMA_HOST_DEVICE double birthOf(const P&) const { return birth_; }

  /// A thrown droplet may slow down in a tiny share of a step, which takes few substeps all the same.
  KINEMA_HOST_DEVICE Real finestShare() const {
    return hasPatience() ? Real(1e-9) : tries_ < 4 * mostSubsteps ? Real(1) / mostSubsteps : 1;
  }

  KINEMA_OUT_OF_LINE Vector displacement(const P& p, double elapsed, Real step, Vector& error) {
    const auto& stepper = physics_.view.stepper;
    ++tries_;
    elapsed_ = elapsed;
    step_ = step;
    isSmooth_ = true;
    Vector carried{};
    if (physics_.slips && !physics_.findCarried(p, elapsed, carried))
      storeRelaxed(&physics_.tallies->hasMissedWind, 1U);
    const Real weight = stepper.clock.weightAt(elapsed);
    const auto addedWeight = Real(stepper.clock.weightRate * step);
    const Vector fluid = physics_.fluidAt(p, {}, weight, {});
    // The fluid's velocity, and whatever the drift and the wind have gained since the start.
    const auto sample = [&](const Vector& move, Real node) {
      const Vector there = physics_.fluidAt(p, move, weight + node * addedWeight, fluid);
      return physics_.carriedVaries ? there + gainOfCarried(p, move, elapsed + node * step, carried) : there;
    };
    pressed_ = {};
    if (physics_.isDeepGlobe && physics_.walls != WallBehavior::Stop) {
      // A fall that the bed blocks would tilt as the particle moves on, and add to its move.
      const Vector sinking =
          stepper.motion.direction * stepper.flow.stretched(p, {0, 0, physics_.driftOf(p).z});
      isHeldUp_ = largestMagnitude(wallToward(p, sinking)) > 0;
      if (isHeldUp_) pressed_ = step * sinking;
      if (isHeldUp_) carried = carried - stepper.motion.direction * sinking;
    }
    if (!physics_.inertia.isOn) {
      velocity_ = fluid + carried;
      slip_ = stepper.motion.direction * step * carried;
      return stepper.motion.integrate(step, error, [&](const Vector& move, Real node, const Vector&) {
        return node == 0 ? velocity_ : sample(move, node) + carried;
      });
    }
    const Sphere<Real> sphere = physics_.inertia.sphereOf(physics_.seedOf(p));
    Vector gravity = stepper.flow.stretched(p, physics_.inertia.gravity);
    support_ = {};
    // The drag of a sphere that lies on a floor is not that of a fall. So it is taken again, held up by the
    // floor.
    while (true) {
      DragStages<Real, typename PhysicsView<View>::Measure> stages(
          sphere, {physics_.view, p}, step, support_.along(velocity_), fluid, carried, gravity);
      for (int stage = 1; stage < stages.count; ++stage)
        stages.take(stage, sample(stages.moveTo(stage), stages.nodeOf(stage)));
      const Vector move = stages.moveTo(stages.count);
      isSmooth_ = stages.isSmooth();
      end_ = stages.endVelocity();
      slip_ = move - stages.moveOfFluid();
      error = stages.error();
      if (support_.walls > 0) {
        end_ = support_.along(end_);
        return support_.along(move);
      }
      freeMove_ = move;
      freeEnd_ = end_;
      findSupport(p, sphere.settling * gravity, move);
      if (support_.walls == 0) return move;
      pressed_ = slip_ - support_.along(slip_);
      gravity = support_.along(gravity);
    }
  }

  KINEMA_OUT_OF_LINE Arrival<Real> travel(P& p, const Vector& move, Real step) {
    const P from = p;
    move_ = move;
    hasSlid_ = leaks_ = false;
    Arrival<Real> arrival = travelAlongWalls(p, move, step);
    const Real cells = physics_.inCells(from, move);
    const bool outruns = physics_.slips && physics_.rule.perWidth * cells > Real(1.5);
    arrival.isRough = arrival.isRough || !isSmooth_ || outruns || physics_.flow().dives(from, p);
    if (arrival.status == ParticleStatus::Moving && !arrival.isRough && isIntercepted(p))
      arrival.status = ParticleStatus::StoppedAtSolid;
    const bool mayLeaveLedge =
        support_.walls > 0 && arrival.fraction == 1 && cells > Real(straightEnough) / 8;
    if (mayLeaveLedge && !arrival.isRough)
      arrival.isRough = largestMagnitude(wallToward(p, support_.first)) == 0;
    if (physics_.surfaces.facets != nullptr && physics_.spansPeriod(move)) arrival.isRough = true;
    if (!physics_.isWatched() || arrival.isRough) return arrival;
    // A cubic follows a path only through a small turn.
    if (!physics_.inertia.isOn) end_ = p.moves() ? physics_.carrierAt(p, elapsed_ + step) : velocity_;
    const Real time = physics_.view.stepper.motion.direction * step;
    const Real bend =
        larger(physics_.inCells(from, time * velocity_ - move), physics_.inCells(from, time * end_ - move));
    arrival.isRough = !hasSlid_ && arrival.fraction == 1 && bend > larger(cells / 5, Real(1e-3));
    return arrival;
  }

  KINEMA_HOST_DEVICE void accept(const P& from, const P& to, Real fraction) {
    const Vector arriving = velocity_ + fraction * (end_ - velocity_);
    blocked_ += lost_ + pressed_;
    if (leaks_ && !to.moves()) countOne(&physics_.tallies->leaked);
    if (physics_.isWatched()) {
      const Real length = fraction * step_;
      const Real time = physics_.view.stepper.motion.direction * length;
      const Vector move = fraction * move_;
      const bool isStraight = hasSlid_ || fraction < 1;
      const typename PathWatcher<View>::Piece piece{
          from,
          to,
          elapsed_,
          length,
          move,
          {isStraight ? move : time * velocity_, isStraight ? move : time * end_},
          {velocity_, arriving},
          move_};
      watcher_.integrate(piece);
      watcher_.findCrossings(piece);
    }
    if (physics_.inertia.isOn) velocity_ = physics_.flow().turned(to, fraction < 1 ? arriving + kick_ : end_);
  }

private:
  /// A gap or an error of under this many cells does not matter at a wall.
  static constexpr double unseen = 1e-4;
  static constexpr double lowestHop = 1e-3;
  /// A move that goes into a wall by under this share of its length does so by round-off.
  static constexpr double grazing = 1e-5;

  /// Ends a step that would otherwise take very long, such as one of endless rebounds in a corner.
  KINEMA_HOST_DEVICE bool hasPatience() const { return physics_.inertia.isOn && tries_ < 2 * mostSubsteps; }

  /// Whether a sphere on a wall, whose move goes this far `into` it, has no speed across it that could be
  /// seen.
  KINEMA_HOST_DEVICE bool isAtRest(const P& p, const Vector& normal, Real into) const {
    const Real approach = step_ * dot(velocity_, normal);
    return 100 * std::fabs(approach) < into &&
           approach * approach * physics_.inCells(p, normal) < 4 * Real(lowestHop) * into;
  }

  /// The normal of a wall that is all but touched in this direction; else 0.
  KINEMA_OUT_OF_LINE Vector wallToward(P p, Vector direction) const {
    const Real cells = physics_.inCells(p, direction);
    if (!(cells > 0)) return {};
    P touching = p;
    const Hit<Real> hit = physics_.cast(touching, Real(lowestHop) / cells * direction, false, {}, p);
    const bool isWall = hit.obstacle == Obstacle::Wall || hit.obstacle == Obstacle::Solid ||
                        hit.obstacle == Obstacle::ClosedSide;
    return isWall ? hit.normal : Vector{};
  }

  /// Finds the walls that a sphere lies on, and that its free move goes into.
  KINEMA_HOST_DEVICE void findSupport(const P& p, const Vector& falling, const Vector& move) {
    constexpr int mostLooks = 4;
    for (int look = 0; look < mostLooks && support_.walls < 3 && physics_.walls != WallBehavior::Stop;
         ++look) {
      const Vector free = support_.along(move);
      const Vector normal = wallToward(p, look == 0 ? falling : free);
      const Real into = dot(free, normal);
      if (!(into > Real(grazing) * lengthOf(free) && isAtRest(p, normal, into))) return;
      support_.add(normal, move);
    }
  }

  /// A point never reaches a wall with no slip, where the flow dies away, but hovers ever closer. So a sphere
  /// that touches such a wall is put on it.
  KINEMA_HOST_DEVICE bool isIntercepted(P& p) const {
    if (!physics_.intercepts()) return false;
    const Vector toward = physics_.flow().towardNoSlipWall(p, physics_.view.stepper.stillSpeed);
    if (largestMagnitude(toward) == 0) return false;
    const Real radius = physics_.inertia.radiusPerDiameter * physics_.inertia.diameter.of(physics_.seedOf(p));
    P touching = p;
    const Vector reach = radius / physics_.view.trueLengthOf(p, toward) * toward;
    const Obstacle touched = physics_.cast(touching, reach, false, {}, p).obstacle;
    if (touched != Obstacle::Wall && touched != Obstacle::ClosedSide) return false;
    p = touching;
    return true;
  }

  /// A stage that is outside the wind, as at the domain's edge, has the start's.
  KINEMA_HOST_DEVICE Vector gainOfCarried(const P& p, Vector move, double elapsed, Vector first) const {
    Vector carried{};
    P there = p;
    there.offset += move;
    return physics_.findCarried(there, elapsed, carried, isHeldUp_) ? carried - first : Vector{};
  }

  KINEMA_HOST_DEVICE Arrival<Real> travelAlongWalls(P& p, Vector move, Real step) {
    constexpr int mostWalls = 8;
    const P from = p;
    // A sphere's velocity changes at each wall.
    const bool meetsEach = physics_.inertia.isOn && physics_.walls != WallBehavior::Stop;
    kick_ = {};
    lost_ = {};
    Support<Real> contact = support_;
    Vector lastNormal{};
    Real left = 1;
    Arrival<Real> arrival{ParticleStatus::Moving, 1};
    for (int wall = 0; wall < mostWalls; ++wall) {
      const Hit<Real> hit = physics_.cast(
          p, move, wall == mostWalls - 1 || (wall > 0 && !meetsEach && !physics_.isDeepGlobe), {}, from);
      if (hit.obstacle == Obstacle::None || left == 0) break;
      const Real into = dot(move, hit.normal) / left;
      left *= 1 - hit.fraction;
      const bool isNegligible = into <= physics_.view.stepper.stillSpeed * step ||
                                (meetsEach && into <= Real(grazing) * lengthOf(move_));
      if ((physics_.absorbs(hit.obstacle) || hit.obstacle == Obstacle::Inlet) && !isNegligible) {
        // The fluid goes into a wall only by the error of interpolation, so it is the slip that must.
        const Real slip = dot(slip_, hit.normal);
        const bool isWall =
            hit.obstacle == Obstacle::Wall || (hit.obstacle == Obstacle::ClosedSide && physics_.slips);
        const bool isGuessed =
            !hit.isNamed && (hit.obstacle == Obstacle::Opening || hit.obstacle == Obstacle::Inlet);
        leaks_ = isGuessed && slip > into / 2 && physics_.wind == nullptr &&
                 physics_.isHardlyCrossed(p, hit.normal, elapsed_);
        if (!isWall || slip > into / 2) return {physics_.absorb(p, hit), 1 - left};
        arrival.isRough =
            arrival.isRough || (slip > into / 50 && physics_.inCells(from, move_) > Real(straightEnough));
      } else if (meetsEach && !isNegligible && rebounds(from, hit.normal, 1 - left, into, arrival)) {
        return arrival;
      }
      const Vector across = physics_.trueNormalAt(p, hit.normal);
      move = slidAlong(hit, across, lastNormal, meetsEach || physics_.isDeepGlobe);
      end_ = end_ - larger<Real>(dot(end_, hit.normal), 0) * hit.normal;
      // One projection after another would send a sphere in a groove up its far side.
      if (meetsEach && !isNegligible && dot(hit.normal, contact.first) < Real(0.9999)) {
        contact.add(hit.normal, freeMove_);
        if (wall > 0 || support_.walls > 0) {
          move = left * contact.along(freeMove_);
          end_ = contact.along(freeEnd_);
        }
      }
      move_ += move - hit.rest;
      lost_ += clampTo<Real>(dot(slip_, hit.normal), 0, larger<Real>(dot(hit.rest, hit.normal), 0)) * across;
      hasSlid_ = true;
      lastNormal = hit.normal;
    }
    return arrival;
  }

  /// A sphere that lies on a wall does not rebound, nor does one whose hops are too small to see. The chord
  /// tells where a sphere arrives only near its ends, so a parabola aims the next try at the wall, or the top
  /// of a hop.
  KINEMA_HOST_DEVICE bool rebounds(const P& from, const Vector& normal, Real fraction, Real into,
                                   Arrival<Real>& arrival) {
    if (!hasPatience()) return false;
    const Real restitution = physics_.walls == WallBehavior::Reflect ? physics_.restitution : 0;
    const Real approach = step_ * dot(velocity_, normal);
    const Real gain = step_ * dot(end_ - velocity_, normal);
    const Real gap = fraction * into;
    const Real perLength = physics_.inCells(from, normal);
    const bool isOnWall = gap * perLength < Real(unseen);
    if (isOnWall && isAtRest(from, normal, into)) return false;
    if (approach < (isOnWall ? 0 : -into / 100)) {
      arrival.isRough = approach * approach * perLength > 2 * gain * Real(lowestHop);
      if (gain > 0) arrival.betterShare = -approach / gain;
    } else {
      const Real bend = physics_.inCells(from, step_ / 8 * (end_ - velocity_));
      arrival.isRough = 4 * fraction * (1 - fraction) * bend > Real(restitution > 0 ? unseen : lowestHop);
      const Real speed = std::sqrt(larger<Real>(approach * approach + 2 * gain * gap, 0));
      if (approach + speed > 0) arrival.betterShare = Real(2.002) * gap / (approach + speed);
    }
    const Real speed = (approach + fraction * gain) / step_;
    if (!(speed > 0) || (isOnWall && approach <= 0)) return false;
    kick_ = -(1 + restitution) * speed * normal;
    arrival.fraction = smaller(fraction, Real(0.999999));
    return true;
  }

  KINEMA_HOST_DEVICE Vector slidAlong(const Hit<Real>& hit, const Vector& across, const Vector& lastNormal,
                                      bool meetsEach) const {
    Vector move = hit.rest - dot(hit.rest, hit.normal) * across;
    if (std::decay_t<decltype(physics_.flow())>::wallsFollowAxes) return move;
    const bool isInCrease = dot(move, lastNormal) > 0 && dot(hit.normal, lastNormal) < Real(0.999);
    if (isInCrease) {
      const Vector crease = unitVector(cross(hit.normal, lastNormal));
      move = dot(move, crease) * crease;
    }
    // Round-off would meet the same wall again at once.
    if (hit.obstacle != Obstacle::Solid && !meetsEach) return move;
    return move - Real(1e-4) * lengthOf(move) * (isInCrease ? hit.normal + lastNormal : hit.normal);
  }

  const PhysicsView<View>& physics_;
  PathWatcher<View>& watcher_;
  const double birth_;
  Vector velocity_;  ///< at the start of the substep
  int& tries_;       ///< in all the parts of the step
  Vector blocked_{};

  // These describe the latest try.
  double elapsed_ = 0;
  Real step_ = 0;
  Vector move_{};  ///< as walls have changed it
  Vector slip_{};  ///< the part of the move that is not the fluid's
  Vector end_{};   ///< the velocity after all of the substep
  Vector lost_{};  ///< the slip that walls have blocked
  Support<Real> support_;
  Vector freeMove_{};  ///< of a sphere, if nothing held it
  Vector freeEnd_{};
  Vector pressed_{};  ///< the fall that a floor has held up
  Vector kick_{};     ///< what a rebound adds to the velocity
  bool isSmooth_ = true;
  bool hasSlid_ = false;
  bool isHeldUp_ = false;  ///< whether a wall blocks a tracer's vertical drift on the globe
  bool leaks_ = false;
};

}  // namespace kinema
