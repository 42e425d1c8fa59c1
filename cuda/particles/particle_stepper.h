// One step of one particle, up to the face or solid that stops it. The stepper knows no geometry and no
// physics: a flow supplies the first, and a motion law the second.
//
// A flow, such as ParticleGrid, has the types Scalar and Cell. Its moves are in units of its own choice.
//
//   bool hasSolids();  bool isSolid(p);  bool owns(cell);  void setDirection(sign);
//   Vec3 velocityAfter(p, move, weight, inSolid);  // at p + move; `weight` is that of the later time step
//   Real inCells(p, move);                         // the length of a move
//   Arrival travel(p&, move, negligible);          // moves a tracer in a straight line, and along walls
//
// A motion law, such as TracerMotion, has:
//
//   Vec3 displacement(flow, clock, p, elapsed, step, error&);
//
// A law that has a state, or its own way with walls, is a mover like PlainMover (see physics/traveller.h).
#pragma once

#include <cfloat>

#include "particles/obstacles.h"
#include "particles/releases.h"
#include "time/input_clock.h"

namespace kinema {

/// How much of the later of two time steps counts, as time passes between them.
template <class Real>
struct FlowClock {
  double intervalBegin;
  double weightAtBegin;
  double weightRate;

  static FlowClock over(const InputInterval& interval) {
    const bool changes = interval.first != interval.second;
    return {interval.begin, interval.weightAtBegin,
            changes ? (1 - interval.weightAtBegin) / (interval.end - interval.begin) : 0};
  }

  KINEMA_HOST_DEVICE Real weightAt(double elapsed) const {
    return Real(weightAtBegin + weightRate * (elapsed - intervalBegin));
  }
};

/// As a share of the fastest speed. Velocities are often stored in Single.
inline constexpr double velocityRoundOff = 1e-6;

/// No step is cut finer than this many substeps, so every step terminates whatever the flow does.
inline constexpr int mostSubsteps = 1024;

/// The next part of a step of `length`, if what is `left` of it needs this many.
template <class Real>
KINEMA_HOST_DEVICE Real nextPart(Real left, Real length, Real parts) {
  return parts > 1 ? smaller(left, larger(left / std::ceil(parts), length / mostSubsteps)) : left;
}

/// A move of at most this many cells is taken as straight, and as steady.
inline constexpr double straightEnough = 1. / 32;

template <class Flow, class MotionLaw>
struct ParticleStepper {
  using Real = typename Flow::Scalar;
  using P = ParticleOf<Flow>;

  Flow flow;
  MotionLaw motion;
  FlowClock<Real> clock;
  Releases releases;
  Real tolerance;   ///< of a substep's error, in cells; 0 unless the method is adaptive
  Real stillSpeed;  ///< flow through a wall that is slower than this is round-off

  struct PlainMover {
    const ParticleStepper& stepper;

    KINEMA_HOST_DEVICE double birthOf(const P& p) const { return stepper.releases.birthOf(p.id()); }
    KINEMA_HOST_DEVICE static Real finestShare() { return Real(1) / mostSubsteps; }
    KINEMA_HOST_DEVICE Vec3<Real> displacement(const P& p, double elapsed, Real step,
                                               Vec3<Real>& error) const {
      return stepper.motion.displacement(stepper.flow, stepper.clock, p, elapsed, step, error);
    }
    /// A particle that is still moving and has gone only a fraction of the way has rebounded.
    KINEMA_HOST_DEVICE Arrival<Real> travel(P& p, const Vec3<Real>& move, Real step) const {
      return stepper.flow.travel(p, move, stepper.stillSpeed * step);
    }
    /// The latest displacement and travel, from `from` to `to`, stand.
    KINEMA_HOST_DEVICE static void accept(const P& /*from*/, const P& /*to*/, Real /*fraction*/) {}
  };

  /// Follows the flow.
  KINEMA_OUT_OF_LINE P drift(P p, double elapsed, Real length) const {
    PlainMover mover{*this};
    if (flow.isSolid(p)) p.stop(ParticleStatus::StoppedAtSolid, elapsed - mover.birthOf(p));
    return follow(p, elapsed, length, mover);
  }

  /// The step is divided where its error is too large, near solids, and to find where it meets a wall.
  template <class Mover>
  KINEMA_HOST_DEVICE P follow(P p, double elapsed, Real length, Mover& mover) const {
    Real wanted = length;
    for (Real done = 0; p.moves() && done < length;) {
      // A step that underflowed to 0 would never end.
      const Real shortest = larger(length * mover.finestShare(), Real(sizeof(Real) == 4 ? FLT_MIN : DBL_MIN));
      wanted = larger(wanted, shortest);
      const bool isLast = wanted >= length - done;
      const Real step = isLast ? length - done : wanted;
      Vec3<Real> error{};
      const Vec3<Real> move = mover.displacement(p, elapsed + done, step, error);
      const Real cells = flow.inCells(p, move);
      const Real excess = tolerance > 0 ? flow.inCells(p, error) / tolerance : 0;
      const Real change = excess > 0 ? Real(0.8) / std::sqrt(std::sqrt(excess)) : 2;

      P moved = p;
      const Arrival<Real> arrival = mover.travel(moved, move, step);
      const bool stops = arrival.status != ParticleStatus::Moving;
      const bool isTooLong =
          arrival.isRough || (stops && cells > Real(straightEnough)) || (flow.hasSolids() && cells > 1);
      if ((isTooLong || excess > 1) && step > shortest) {
        wanted = step * clampTo(change, Real(0.2), isTooLong ? Real(0.5) : 1);
        continue;
      }
      if (stops) moved.stop(arrival.status, elapsed + done + arrival.fraction * step - mover.birthOf(p));
      mover.accept(p, moved, arrival.fraction);
      p = moved;
      done = isLast && arrival.fraction == 1 ? length : done + arrival.fraction * step;
      const bool mayGrow = !flow.hasSolids() || cells < Real(0.5);
      wanted = step * smaller(change, mayGrow ? Real(1.5) : 1);
    }
    return p;
  }
};

}  // namespace kinema
