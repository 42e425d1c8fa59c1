#pragma once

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

/// RK4 or the midpoint rule, one stage at a time, as a flow's short path takes them. Stage 0 is the start,
/// and stage `count` is the end of the step.
template <class Real>
struct RungeKuttaStages {
  int count;
  Real time;  ///< negative in a backward run
  Vec3<Real> first;
  Vec3<Real> slope = first;
  Vec3<Real> sum{};

  /// As a share of the step.
  KINEMA_HOST_DEVICE Real nodeOf(int stage) const { return stage < 3 && stage != count ? Real(0.5) : 1; }

  KINEMA_HOST_DEVICE Vec3<Real> moveTo(int stage) const {
    return nodeOf(stage) * time * (stage == 4 ? first + Real(1. / 6) * sum : slope);
  }

  /// Returns false if the step must be divided.
  KINEMA_HOST_DEVICE bool take(int stage, const Vec3<Real>& velocity) {
    slope = velocity;
    sum += Real(stage < 3 ? 2 : 1) * (slope - first);
    return true;
  }
};

/// The motion law of a particle with no mass, which moves with the flow.
template <class Real>
struct TracerMotion {
  Tableau<Real> tableau;
  Real direction;  ///< -1 in a backward run

  /// One Runge-Kutta step through `velocityAfter(move, node, first slope)`. It sums differences from the
  /// first slope, so that a uniform flow is exact.
  template <class VelocityAfter>
  KINEMA_HOST_DEVICE Vec3<Real> integrate(Real step, Vec3<Real>& error,
                                          const VelocityAfter& velocityAfter) const {
    const Real time = direction * step;
    Vec3<Real> first{};
    Vec3<Real> sum{};
    Vec3<Real> differences[Tableau<Real>::mostStages];
    for (int stage = 0; stage < tableau.stages; ++stage) {
      Vec3<Real> slope = tableau.node[stage] * first;
      for (int j = 1; j < stage; ++j) slope += tableau.coupling[stage][j] * differences[j];
      const Vec3<Real> velocity = velocityAfter(time * slope, tableau.node[stage], first);
      if (stage == 0) first = velocity;
      differences[stage] = velocity - first;
      sum += tableau.weight[stage] * differences[stage];
      error += time * tableau.errorWeight[stage] * differences[stage];
    }
    return time * (first + sum);
  }

  /// A stage that lands in a solid reuses the first slope.
  template <class Flow, class P>
  KINEMA_HOST_DEVICE Vec3<Real> displacement(const Flow& flow, const FlowClock<Real>& clock, const P& p,
                                             double elapsed, Real step, Vec3<Real>& error) const {
    // The time weight is computed once, not at each stage, since many cards are slow in double.
    const Real weight = clock.weightAt(elapsed);
    const auto addedWeight = Real(clock.weightRate * step);
    return integrate(step, error, [&](const Vec3<Real>& move, Real node, const Vec3<Real>& first) {
      return flow.velocityAfter(p, move, weight + node * addedWeight, first);
    });
  }
};

}  // namespace kinema
