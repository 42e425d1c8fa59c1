#pragma once

#include "core/counter_random.h"
#include "particles/particle_stepper.h"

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

/// The motion law of a particle with no mass: it moves with the flow, and may also take a random walk.
template <class Real>
struct TracerMotion {
  Tableau<Real> tableau;
  Real direction;     ///< -1 in a backward run
  Vec3<Real> spread;  ///< of the random walk in a unit of time
  std::uint64_t randomSeed;

  /// One Runge-Kutta step. It sums differences from the first slope, so that a uniform flow is exact. A stage
  /// that lands in a solid reuses the first slope.
  template <class Flow, class P>
  KINEMA_HOST_DEVICE Vec3<Real> displacement(const Flow& flow, const FlowClock<Real>& clock, const P& p,
                                             double elapsed, Real step, Vec3<Real>& error) const {
    const Real time = direction * step;
    // The time weight is computed once, not at each stage, since many cards are slow in double.
    const Real weight = clock.weightAt(elapsed);
    const auto addedWeight = Real(clock.weightRate * step);
    Vec3<Real> first{};
    Vec3<Real> sum{};
    Vec3<Real> differences[Tableau<Real>::mostStages];
    for (int stage = 0; stage < tableau.stages; ++stage) {
      Vec3<Real> slope = tableau.node[stage] * first;
      for (int j = 1; j < stage; ++j) slope += tableau.coupling[stage][j] * differences[j];
      const Vec3<Real> velocity =
          flow.velocityAfter(p, time * slope, weight + tableau.node[stage] * addedWeight, first);
      if (stage == 0) first = velocity;
      differences[stage] = velocity - first;
      sum += tableau.weight[stage] * differences[stage];
      error += time * tableau.errorWeight[stage] * differences[stage];
    }
    return time * (first + sum);
  }

  KINEMA_HOST_DEVICE bool hasRandomWalk() const { return spread.x + spread.y + spread.z > 0; }

  template <class Flow, class P>
  KINEMA_HOST_DEVICE Vec3<Real> randomDisplacement(const Flow& flow, const P& p, Real length,
                                                   std::int64_t stepNumber) const {
    CounterRandom random(randomSeed, std::uint64_t(stepNumber + 1) << 32U | p.id());
    Vec3<Real> move{};
    for (int a = 0; a < 3; ++a) {
      if (spread[a] > 0) move[a] = spread[a] * std::sqrt(length) * drawNormal(random);
    }
    return flow.stretched(p, move);
  }

  KINEMA_HOST_DEVICE static Real drawNormal(CounterRandom& random) {
    if constexpr (std::is_same_v<Real, float>) {
      return random.normalInSingle();
    } else {
      return random.normal();
    }
  }
};

}  // namespace kinema
