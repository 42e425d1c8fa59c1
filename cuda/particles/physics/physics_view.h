// A PhysicsProblem over one interval, as plain data for kernels.
//
// Beside what ParticleStepper asks for, a flow has:
//
//   Hit cast(p&, move, slides, layers);  void leave(p&, hit);  P ahead(p, move);  int64 layerOf(p);
//   bool isClosed(p, normal, stillSpeed);  bool isClear(p, reach, ofSolids);  bool dives(from, to);
//   Vec3 towardNoSlipWall(p, stillSpeed);  Real periodAlong(axis);  Vec3 verticalOf(p, normal);
//   Vec3 stretched(p, vector);  Vec3 turned(p, velocity);  Vec3 alongGreatCircle(p, move);
//
// and beside what SteppedDomain asks for, a view has:
//
//   Real trueLengthOf(p, move);  Vec3 unstretchedOf(vector);  Vec3d shiftOf(p, move);
//   Real meanAt(p, values, onCells);  Real layerFactor(cell, values, onCells, isOnBoundary);
#pragma once

#include "particles/crossings/surfaces.h"
#include "particles/physics/drag.h"
#include "particles/physics/physics_problem.h"
#include "particles/physics/wall_map.h"
#include "particles/physics/wind.h"

namespace kinema {

/// A particle, with its velocity in the flow's units if it has inertia.
template <class P, class Real>
struct Body {
  P p;
  Vec3<Real> velocity;

  KINEMA_HOST_DEVICE bool hasBegun() const { return p.ageAtStop != 0; }
};

template <class Real>
KINEMA_HOST_DEVICE Vec3<Real> fasterOf(const Vec3<Real>& one, const Vec3<Real>& other) {
  return largestMagnitude(other) > largestMagnitude(one) ? other : one;
}

/// A table with a number for each seed, or one number for all.
template <class Real>
struct SeedTable {
  const Real* each;
  Real common;

  KINEMA_HOST_DEVICE Real of(std::uint32_t seed) const { return each != nullptr ? each[seed] : common; }
};

/// As InertiaProblem. Vectors are as the flow's `stretched` takes them.
template <class Real>
struct Inertia {
  bool isOn;
  SeedTable<Real> diameter;
  SeedTable<Real> density;
  Real fluidDensity;
  Real perMass;
  Real reynolds;
  Real radiusPerDiameter;
  Vec3<Real> gravity;
  const Vec3<Real>* velocities;  ///< may be null

  KINEMA_HOST_DEVICE Sphere<Real> sphereOf(std::uint32_t seed) const {
    const Real size = diameter.of(seed);
    const Real perDensity = size * size / perMass;
    return {1 / (density.of(seed) * perDensity), (density.of(seed) - fluidDensity) * perDensity,
            reynolds * size};
  }
};

template <class Real>
struct Dispersion {
  Vec3<Real> spread;  ///< as SteppedDomain::spreads
  std::uint64_t randomSeed;
  const Real* factors[2];  ///< see Layers
  FlowClock<Real> clock;   ///< of the factors

  KINEMA_HOST_DEVICE bool isOn() const { return spread.x + spread.y + spread.z > 0; }
};

/// One component of an array, at the two ends of an interval.
template <class Real>
struct Integrand {
  const Real* values[2];
  bool onCells[2];
};

/// What a sweep counts.
struct SweepTallies {
  std::uint32_t crossings;
  std::uint32_t swallowed;  ///< by walls, in a random move
  std::uint32_t leaked;     ///< other than with the fluid, by an opening that hardly any flow crosses
  std::uint32_t hasMissedWind;
};

template <class View>
struct PhysicsView {
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  View view;
  PartRule<Real> rule;
  WallBehavior walls;
  Real restitution;
  bool slips;        ///< see PhysicsProblem
  bool isDeepGlobe;  ///< whether the flow is on a mesh that has depth, on the globe
  Inertia<Real> inertia;
  Vector drift;
  const Vector* drifts;        ///< may be null
  bool carriedVaries;          ///< whether the drift and the wind change within a step, in the flow's units
  const Wind<Real>* wind;      ///< may be null
  const double* releaseTimes;  ///< may be null
  double maximumAge;
  Dispersion<Real> dispersion;
  WallMap<Real> wallMap;  ///< only for a random walk on a mesh
  FlowClock<Real> integrandClock;
  const Integrand<Real>* integrands;
  int integrandCount;
  Surfaces surfaces;
  bool isInDegrees;
  SweepTallies* tallies;

  struct Measure {
    const View& view;
    const P& p;
    KINEMA_HOST_DEVICE Real operator()(const Vector& vector) const { return view.trueLengthOf(p, vector); }
  };

  KINEMA_HOST_DEVICE const auto& flow() const { return view.stepper.flow; }
  KINEMA_HOST_DEVICE bool isWatched() const { return integrandCount > 0 || surfaces.facets != nullptr; }
  KINEMA_HOST_DEVICE std::uint32_t seedOf(const P& p) const {
    return p.id() % view.stepper.releases.seedCount;
  }

  KINEMA_HOST_DEVICE double birthOf(const P& p) const {
    return view.stepper.releases.birthOf(p.id()) + (releaseTimes != nullptr ? releaseTimes[seedOf(p)] : 0);
  }

  /// Whether it can matter that a random move has come near a wall.
  KINEMA_HOST_DEVICE bool looksForWalls() const {
    return walls == WallBehavior::Stop || slips || wallMap.levels == nullptr || wallMap.hasOpenings;
  }

  /// Whether a sphere stops when it touches a no-slip wall. Still fluid has none.
  KINEMA_HOST_DEVICE bool intercepts() const {
    return inertia.isOn && walls == WallBehavior::Stop && view.stepper.stillSpeed > 0;
  }

  /// The direction that is truly at right angles to a wall, with a part of 1 along its `normal`. The two
  /// differ in a mesh on the globe, whose depths are exaggerated: there a particle that sinks would slide far
  /// down the slightest slope.
  KINEMA_OUT_OF_LINE Vector trueNormalAt(P p, Vector normal) const {
    if (!isDeepGlobe) return normal;
    Vector sum{};
    for (int a = 0; a < 3; ++a) {
      const Vector axis = flow().stretched(p, {Real(a == 0), Real(a == 1), Real(a == 2)});
      sum += dot(axis, normal) * axis;
    }
    return dot(sum, normal) > 0 ? 1 / dot(sum, normal) * sum : normal;
  }

  /// Whether a move goes over half way along a periodic axis.
  KINEMA_HOST_DEVICE bool spansPeriod(const Vector& move) const {
    const auto spans = [&](int a) {
      return flow().periodAlong(a) > 0 && 2 * std::fabs(move[a]) > flow().periodAlong(a);
    };
    return spans(0) || spans(1) || spans(2);
  }

  /// No wall is nearer than this along any axis.
  KINEMA_HOST_DEVICE Real clearanceOf(const P& p) const {
    if constexpr (std::is_same_v<View, MeshView<Real>>)
      return wallMap.clearanceAt(view.placeOf(p).template as<Real>());
    return 0;
  }

  // Each of these is compiled once, and not at every use.
  KINEMA_OUT_OF_LINE Vector fluidAt(P p, Vector move, Real weight, Vector inSolid) const {
    return flow().velocityAfter(p, move, weight, inSolid);
  }
  KINEMA_OUT_OF_LINE Real inCells(P p, Vector move) const { return flow().inCells(p, move); }
  KINEMA_OUT_OF_LINE bool isSolid(P p) const { return flow().isSolid(p); }
  KINEMA_OUT_OF_LINE P ahead(P p, Vector move) const { return flow().ahead(p, move); }
  KINEMA_OUT_OF_LINE Vec3d shiftOf(P p, Vector move) const { return view.shiftOf(p, move); }

  /// One function for every use, so that the same particle always gives the same bits.
  KINEMA_OUT_OF_LINE Vec3d pointOf(P p, bool wraps) const {
    std::uint32_t laps = 0;
    return view.pointOf(p, view.hasSeedOf(p) ? view.seedOf(p) : Vec3d{}, wraps, laps);
  }

  KINEMA_HOST_DEVICE Vector driftOf(const P& p) const {
    return drifts != nullptr ? drifts[seedOf(p)] : drift;
  }

  /// The drift, without its vertical part if it `isLevel`, and the share of the wind. If there is no wind
  /// there, returns false and leaves it out.
  KINEMA_OUT_OF_LINE bool findCarried(const P& p, double elapsed, Vector& carried,
                                      bool isLevel = false) const {
    const Vec3d blowing = wind != nullptr ? wind->at(pointOf(p, true), elapsed) : Vec3d{};
    const bool blows = wind != nullptr && !isNan(blowing.x);
    Vector own = driftOf(p);
    if (isLevel) own.z = 0;
    carried = flow().stretched(p, blows ? own + view.unstretchedOf(blowing) : own);
    return blows || wind == nullptr;
  }

  /// The velocity of a particle with no mass.
  KINEMA_OUT_OF_LINE Vector carrierAt(P p, double elapsed) const {
    Vector carried{};
    if (slips) findCarried(p, elapsed, carried);
    return fluidAt(p, {}, view.stepper.clock.weightAt(elapsed), {}) + carried;
  }

  KINEMA_HOST_DEVICE Vector firstVelocityOf(const P& p, double elapsed) const {
    return inertia.velocities != nullptr ? flow().stretched(p, inertia.velocities[seedOf(p)])
                                         : carrierAt(p, elapsed);
  }

  KINEMA_HOST_DEVICE Vector velocityOf(const Body<P, Real>& body, double elapsed) const {
    if (!inertia.isOn) return carrierAt(body.p, elapsed);
    return body.hasBegun() ? body.velocity : firstVelocityOf(body.p, elapsed);
  }

  /// The sea's surface in a mesh on the globe is made of chords, which a level move runs into. Such a move
  /// follows them, and any other meets a wall whose normal is vertical.
  KINEMA_HOST_DEVICE Hit<Real> castOverLevels(P& p, Vector move, bool slides, const Layers<Real>& layers,
                                              const P& start) const {
    constexpr int mostChords = 64;
    const Vector whole = move;
    Real left = 1;
    for (int chord = 0;; ++chord) {
      Hit<Real> hit = flow().cast(p, move, slides, layers);
      const bool isBoundary = hit.obstacle == Obstacle::Wall || hit.obstacle == Obstacle::Opening;
      const Vector vertical = isInDegrees && isBoundary ? flow().verticalOf(start, hit.normal) : Vector{};
      if (chord > 0) hit.fraction = 1 - left * (1 - hit.fraction);
      if (largestMagnitude(vertical) == 0) return hit;
      if (chord == mostChords) return {Obstacle::None, 1, {}, {}, 0, false};
      if (dot(whole, vertical) > Real(1e-5) * lengthOf(whole)) {
        hit.normal = vertical;
        return hit;
      }
      left = 1 - hit.fraction;
      // A little more, so that round-off does not meet the same face again.
      move = hit.rest - (dot(hit.rest, hit.normal) + Real(1e-4) * lengthOf(hit.rest)) /
                            dot(vertical, hit.normal) * vertical;
    }
  }

  /// Whether the flow truly crosses a face at under 1% of its speed. With depths exaggerated, a level current
  /// seems to run straight into the gentlest slope.
  KINEMA_HOST_DEVICE bool grazes(const P& p, const Vector& normal) const {
    const Vector fluid = fluidAt(p, {}, Real(0.5), {});
    return 100 * view.trueLengthOf(p, dot(fluid, normal) * trueNormalAt(p, normal)) <
           view.trueLengthOf(p, fluid);
  }

  /// As the flow's, but it also tells an inlet, and a closed side of a grid, from other openings. The move
  /// was worked out at `start`.
  KINEMA_OUT_OF_LINE Hit<Real> cast(P& p, Vector move, bool slides, const Layers<Real>& layers,
                                    const P& start) const {
    const auto& stepper = view.stepper;
    Hit<Real> hit = castOverLevels(p, move, slides, layers, start);
    if (hit.obstacle != Obstacle::Opening || hit.isNamed) return hit;
    // Noise in the velocity must not turn a wall that absorbs into a mirror.
    const Real leastInflow =
        stepper.stillSpeed * Real(walls == WallBehavior::Stop ? 0.01 / velocityRoundOff : 1);
    if (flow().isClosed(p, hit.normal, stepper.stillSpeed)) {
      hit.obstacle = Obstacle::ClosedSide;
    } else if (isDeepGlobe && grazes(p, hit.normal)) {
      hit.obstacle = Obstacle::Wall;
    } else if (stepper.motion.direction * dot(fluidAt(p, {}, Real(0.5), {}), hit.normal) < -leastInflow) {
      hit.obstacle = Obstacle::Inlet;
    }
    return hit;
  }

  /// Whether the flow out of an opening is so slight that it may be a wall whose values are not quite 0.
  KINEMA_HOST_DEVICE bool isHardlyCrossed(const P& p, const Vector& normal, double elapsed) const {
    const auto& stepper = view.stepper;
    const Vector fluid = fluidAt(p, {}, stepper.clock.weightAt(elapsed), {});
    const Real fastest = stepper.stillSpeed / Real(velocityRoundOff);
    return std::fabs(dot(fluid, normal)) < larger(largestMagnitude(fluid) / 10, fastest / 50);
  }

  /// Whether a random move that meets this obstacle ends the particle's path. One that starts on an inlet
  /// would leave by it at once, however fast the flow, so it rebounds there (Danckwerts's condition).
  KINEMA_HOST_DEVICE bool absorbs(Obstacle obstacle) const {
    const bool isWall =
        obstacle == Obstacle::Wall || obstacle == Obstacle::Solid || obstacle == Obstacle::ClosedSide;
    return obstacle == Obstacle::Opening || (isWall && walls == WallBehavior::Stop);
  }

  /// The status of a particle that stops there. A tracer leaves by any side of a grid, as a plain one does.
  KINEMA_HOST_DEVICE ParticleStatus absorb(P& p, const Hit<Real>& hit) const {
    if (hit.obstacle == Obstacle::Wall || hit.obstacle == Obstacle::Solid ||
        (hit.obstacle == Obstacle::ClosedSide && slips))
      return ParticleStatus::StoppedAtSolid;
    flow().leave(p, hit);
    return ParticleStatus::LeftDomain;
  }
};

}  // namespace kinema
