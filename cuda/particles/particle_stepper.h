// One step of one particle, on any grid and by any integrator, up to the face or solid that stops it.
#pragma once

#include "core/counter_random.h"
#include "particles/particle.h"

// For the rare path of a hot loop, which is then compiled once.
#ifdef __CUDACC__
#define KINEMA_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define KINEMA_OUT_OF_LINE __attribute__((noinline))
#endif

namespace kinema {

/// An explicit Runge-Kutta method.
template <class Real>
struct Tableau {
  static constexpr int mostStages = 6;

  int stages;
  Real node[mostStages];
  Real coupling[mostStages][mostStages - 1];
  Real weight[mostStages];
  Real errorWeight[mostStages];
};

/// Where a straight move ended.
template <class Real>
struct Arrival {
  ParticleStatus status;
  Real fraction;
};

template <class Real>
struct ParticleStepper {
  /// No step is cut finer than this, so each ends whatever the flow does.
  static constexpr int mostSubsteps = 1024;

  ParticleGrid<Real> grid;
  Tableau<Real> tableau;
  Real tolerance;   ///< of a substep's error, in cells; 0 unless the method is adaptive
  Real direction;   ///< -1 in a backward run
  Real stillSpeed;  ///< flow through a wall that is slower than this is round-off
  double intervalBegin;
  double weightAtBegin;
  double weightRate;
  Vec3<Real> spread;  ///< of the random walk in a unit of time
  std::uint64_t randomSeed;
  std::uint32_t seedCount;
  double injectionInterval;

  KINEMA_HOST_DEVICE double birthOf(std::uint32_t id) const {
    const std::uint32_t release = id / seedCount;
    return release * injectionInterval;
  }

  KINEMA_HOST_DEVICE Real weightAt(double elapsed) const {
    return Real(weightAtBegin + weightRate * (elapsed - intervalBegin));
  }

  KINEMA_HOST_DEVICE bool hasRandomWalk() const { return spread.x + spread.y + spread.z > 0; }

  /// Follows the flow. The step is divided where its error is too large, near solids, and to find a crossing.
  KINEMA_OUT_OF_LINE Particle<Real> drift(Particle<Real> p, double elapsed, Real length) const {
    constexpr Real straightEnough = Real(1) / 32;  // cells
    if (grid.isSolid(p.at)) p.stop(ParticleStatus::StoppedAtSolid, elapsed - birthOf(p.id()));
    const Real shortest = length / mostSubsteps;
    Real wanted = length;
    for (Real done = 0; p.moves() && done < length;) {
      const bool isLast = wanted >= length - done;
      const Real step = isLast ? length - done : wanted;
      Vec3<Real> error{};
      const Vec3<Real> move = rungeKutta(p, elapsed + done, step, error);
      const Real cells = inCells(p, move);
      const Real excess = tolerance > 0 ? inCells(p, error) / tolerance : 0;
      const Real change = excess > 0 ? Real(0.8) / std::sqrt(std::sqrt(excess)) : 2;

      Particle<Real> moved = p;
      const Arrival<Real> arrival = travel(moved, move, stillSpeed * step);
      const bool stops = arrival.status != ParticleStatus::Moving;
      const bool isTooLong = (stops && cells > straightEnough) || (grid.links != nullptr && cells > 1);
      if ((isTooLong || excess > 1) && step > shortest) {
        wanted = larger(shortest, step * clampTo(change, Real(0.2), isTooLong ? Real(0.5) : 1));
        continue;
      }
      p = moved;
      if (stops) p.stop(arrival.status, elapsed + done + arrival.fraction * step - birthOf(p.id()));
      done = isLast ? length : done + step;
      const bool mayGrow = grid.links == nullptr || cells < Real(0.5);
      wanted = larger(shortest, step * smaller(change, mayGrow ? Real(1.5) : 1));
    }
    return p;
  }

  /// The random walk's part of a step.
  KINEMA_OUT_OF_LINE Particle<Real> randomWalk(Particle<Real> p, double elapsed, Real length,
                                               std::int64_t stepNumber) const {
    CounterRandom random(randomSeed, std::uint64_t(stepNumber + 1) << 32U | p.id());
    Vec3<Real> move{};
    for (int a = 0; a < 3; ++a) {
      if (spread[a] > 0) move[a] = spread[a] * std::sqrt(length) * drawNormal(random);
    }
    move.x *= grid.stretchAt(p);
    const Arrival<Real> arrival = travel(p, move, 0);
    if (arrival.status != ParticleStatus::Moving) {
      p.stop(arrival.status, elapsed + arrival.fraction * length - birthOf(p.id()));
    }
    return p;
  }

  KINEMA_HOST_DEVICE static Real drawNormal(CounterRandom& random) {
    if constexpr (std::is_same_v<Real, float>) {
      return random.normalInSingle();
    } else {
      return random.normal();
    }
  }

  KINEMA_HOST_DEVICE Real inCells(const Particle<Real>& p, Vec3<Real> move) const {
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) move[a] *= grid.axes[a].inverseGap[grid.axes[a].sampleFor(p.at[a])];
    return largestMagnitude(move);
  }

  /// Sums differences from the first slope, so that a uniform flow is exact. A stage that lands in a solid
  /// has no difference.
  KINEMA_HOST_DEVICE Vec3<Real> rungeKutta(const Particle<Real>& p, double elapsed, Real step,
                                           Vec3<Real>& error) const {
    const Real time = direction * step;
    // Not at each stage, since many cards are slow in double.
    const Real weight = weightAt(elapsed);
    const auto addedWeight = Real(weightRate * step);
    Vec3<Real> first{};
    Vec3<Real> sum{};
    Vec3<Real> differences[Tableau<Real>::mostStages];
    for (int stage = 0; stage < tableau.stages; ++stage) {
      Vec3<Real> slope = tableau.node[stage] * first;
      for (int j = 1; j < stage; ++j) slope += tableau.coupling[stage][j] * differences[j];
      const Surroundings<Real> samples = grid.around(p, time * slope);
      const Vec3<Real> velocity =
          samples.inFluid ? grid.velocity(samples, weight + tableau.node[stage] * addedWeight) : first;
      if (stage == 0) first = velocity;
      differences[stage] = velocity - first;
      sum += tableau.weight[stage] * differences[stage];
      error += time * tableau.errorWeight[stage] * differences[stage];
    }
    return time * (first + sum);
  }

  /// Moves in a straight line from cell to cell, so that no wall is too thin. Against a wall, a part of the
  /// move that is `negligible` or less is dropped.
  KINEMA_HOST_DEVICE Arrival<Real> travel(Particle<Real>& p, Vec3<Real> move, Real negligible) const {
    for (Real left = 1;;) {
      int crossed = -1;
      Real part = left;
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (move[a] == 0) continue;
        const Real toFace = (face(a, p.at[a], move[a] > 0) - p.offset[a]) / move[a];
        if (toFace < part) {
          part = larger<Real>(toFace, 0);
          crossed = a;
        }
      }
      p.offset += part * move;
      left -= part;
      if (crossed < 0) return {ParticleStatus::Moving, 1};

      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (a != crossed) continue;
        const bool upward = move[a] > 0;
        Vec3<int> next = p.at;
        next[a] += upward ? 1 : -1;
        const bool leaves = !grid.axes[a].contains(next[a]);
        const bool blocked = leaves || grid.isSolid(next);
        p.offset[a] = blocked ? face(a, p.at[a], upward) : face(a, next[a], !upward);
        if (!blocked) {
          p.at = next;
        } else if (std::fabs(move[a]) <= negligible) {
          move[a] = 0;
        } else {
          return {leaves ? ParticleStatus::LeftDomain : ParticleStatus::StoppedAtSolid, 1 - left};
        }
      }
    }
  }

  KINEMA_HOST_DEVICE Real face(int a, int at, bool high) const {
    const ParticleAxis<Real>& axis = grid.axes[a];
    return high ? axis.above[axis.sampleFor(at)] : -axis.below[axis.sampleFor(at)];
  }
};

}  // namespace kinema
