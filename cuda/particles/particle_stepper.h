// One step of one particle, up to the face or solid that stops it. The stepper knows no geometry and no
// physics: a flow supplies the first, and a motion law the second.
//
// A flow, such as ParticleGrid, has the types Scalar and Cell. Its moves are in units of its own choice.
//
//   bool hasSolids();  bool isSolid(p);  bool owns(cell);  void setDirection(sign);
//   Vec3 velocityAfter(p, move, weight, inSolid);  // at p + move; `weight` is that of the later time step
//   Real inCells(p, move);                         // the length of a move
//   Vec3 stretched(p, move);                       // a move of the same true length at p
//   Arrival travel(p&, move, negligible);          // moves p in a straight line, up to a wall
//   Arrival wander(p&, move);                      // the same for a random move
//
// A motion law, such as TracerMotion, has:
//
//   Vec3 displacement(flow, clock, p, elapsed, step, error&);
//   Vec3 randomDisplacement(flow, p, length, stepNumber);
#pragma once

#include <cfloat>

#include "particles/particle.h"
#include "particles/releases.h"

namespace kinema {

/// How much of the later of two time steps counts, as time passes between them.
template <class Real>
struct FlowClock {
  double intervalBegin;
  double weightAtBegin;
  double weightRate;

  KINEMA_HOST_DEVICE Real weightAt(double elapsed) const {
    return Real(weightAtBegin + weightRate * (elapsed - intervalBegin));
  }
};

/// As a share of the fastest speed. Velocities are often stored in Single.
inline constexpr double velocityRoundOff = 1e-6;

/// No step is cut finer than this many substeps, so every step terminates whatever the flow does.
inline constexpr int mostSubsteps = 1024;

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

  /// Follows the flow. The step is divided where its error is too large, near solids, and to find a crossing.
  KINEMA_OUT_OF_LINE P drift(P p, double elapsed, Real length) const {
    constexpr Real straightEnough = Real(1) / 32;  // cells
    if (flow.isSolid(p)) p.stop(ParticleStatus::StoppedAtSolid, elapsed - releases.birthOf(p.id()));
    // A step that underflowed to 0 would never end.
    const Real shortest = larger(length / mostSubsteps, Real(sizeof(Real) == 4 ? FLT_MIN : DBL_MIN));
    Real wanted = length;
    for (Real done = 0; p.moves() && done < length;) {
      const bool isLast = wanted >= length - done;
      const Real step = isLast ? length - done : wanted;
      Vec3<Real> error{};
      const Vec3<Real> move = motion.displacement(flow, clock, p, elapsed + done, step, error);
      const Real cells = flow.inCells(p, move);
      const Real excess = tolerance > 0 ? flow.inCells(p, error) / tolerance : 0;
      const Real change = excess > 0 ? Real(0.8) / std::sqrt(std::sqrt(excess)) : 2;

      P moved = p;
      const Arrival<Real> arrival = flow.travel(moved, move, stillSpeed * step);
      const bool stops = arrival.status != ParticleStatus::Moving;
      const bool isTooLong =
          arrival.isRough || (stops && cells > straightEnough) || (flow.hasSolids() && cells > 1);
      if ((isTooLong || excess > 1) && step > shortest) {
        wanted = larger(shortest, step * clampTo(change, Real(0.2), isTooLong ? Real(0.5) : 1));
        continue;
      }
      p = moved;
      if (stops) p.stop(arrival.status, elapsed + done + arrival.fraction * step - releases.birthOf(p.id()));
      done = isLast ? length : done + step;
      const bool mayGrow = !flow.hasSolids() || cells < Real(0.5);
      wanted = larger(shortest, step * smaller(change, mayGrow ? Real(1.5) : 1));
    }
    return p;
  }

  /// The random walk's part of a step.
  KINEMA_OUT_OF_LINE P randomWalk(P p, double elapsed, Real length, std::int64_t stepNumber) const {
    const Vec3<Real> move = motion.randomDisplacement(flow, p, length, stepNumber);
    const Arrival<Real> arrival = flow.wander(p, move);
    if (arrival.status != ParticleStatus::Moving) {
      p.stop(arrival.status, elapsed + arrival.fraction * length - releases.birthOf(p.id()));
    }
    return p;
  }
};

}  // namespace kinema
