// The motion of a sphere under drag, gravity and buoyancy:
//
//   dv/dt = (f / relaxation time) (u - v) + (1 - fluid density / density) g
//
// A step holds the drag factor f at its value halfway, and integrates the relaxation exactly (Krogstad's
// exponential Runge-Kutta method, J. Comput. Phys. 203, 2005). So it may be any number of relaxation times
// long, and for a sphere with no mass it is RK4.
#pragma once

#include "core/vec3.h"

namespace kinema {

/// Within a few units in the last place, which on the GPU is several times quicker than exact rounding.
template <class Real>
KINEMA_HOST_DEVICE Real quickLengthOf(const Vec3<Real>& vector) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>)
    return dot(vector, vector) * rsqrtf(larger(dot(vector, vector), 1e-37F));
#endif
  return lengthOf(vector);
}

template <class Real>
struct Sphere {
  Real rate;      ///< the inverse of its relaxation time; may be infinite
  Real settling;  ///< times gravity, its terminal velocity under Stokes's drag
  Real reynolds;  ///< at a unit of slip
};

/// The drag as a multiple of Stokes's, and the power of the slip that this grows as.
template <class Real>
struct DragFactor {
  Real value;
  Real power;

  /// Schiller and Naumann's, until their drag coefficient has fallen to Newton's 0.44.
  KINEMA_HOST_DEVICE static DragFactor at(Real reynolds) {
    constexpr Real exponent = Real(0.687);
    const Real excess = Real(0.15) * raised(reynolds, exponent);
    const Real newton = Real(0.44 / 24) * reynolds;
    if (newton > 1 + excess) return {newton, 1};
    return {1 + excess, quotient(exponent * excess, 1 + excess)};
  }

  KINEMA_HOST_DEVICE static Real raised(Real base, Real exponent) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) return __powf(base, exponent);
#endif
    return std::pow(base, exponent);
  }
};

/// Over z relaxation times: the functions phi_k(-z) of exponential integrators, and z times them.
template <class Real>
struct Relaxation {
  Real kept;       ///< phi_0: the share of a slip that is left
  Real mean;       ///< phi_1: the mean of that share
  Real gained[4];  ///< z phi_1 to z phi_4

  KINEMA_HOST_DEVICE static Relaxation over(Real z) {
    if (z < 1) {
      // The recurrence upward would cancel, so it runs down from a series.
      constexpr int lastTerm = sizeof(Real) == 4 ? 10 : 18;
      Real series = 1;
      KINEMA_UNROLL
      for (int n = lastTerm; n > 4; --n) series = 1 - Real(1. / n) * z * series;
      const Real fourth = Real(1. / 24) * z * series;
      const Real third = z * (Real(1. / 6) - fourth);
      const Real second = z * (Real(0.5) - third);
      const Real first = z * (1 - second);
      return {1 - first, 1 - second, {first, second, third, fourth}};
    }
    const Real inverse = quotient(Real(1), z);
    const Real kept = decayed(smaller<Real>(z, 80));
    const Real mean = (1 - kept) * inverse;
    const Real third = Real(0.5) - (1 - mean) * inverse;
    return {kept, mean, {1 - kept, 1 - mean, third, Real(1. / 6) - third * inverse}};
  }

  KINEMA_HOST_DEVICE static Real decayed(Real z) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<Real, float>) return __expf(-z);
#endif
    return std::exp(-z);
  }
};

/// One step, one stage at a time, as RungeKuttaStages. `Measure` gives the true length of a vector.
template <class Real, class Measure>
class DragStages {
public:
  using Vector = Vec3<Real>;
  static constexpr int count = 4;

  /// `carried` is a drift that is added to every velocity of the fluid.
  KINEMA_HOST_DEVICE DragStages(const Sphere<Real>& sphere, const Measure& measure, Real time,
                                const Vector& velocity, const Vector& fluid, const Vector& carried,
                                const Vector& gravity)
      : measure_(measure),
        reynolds_(sphere.reynolds),
        time_(time),
        stokesTimes_(smaller(sphere.rate * time, Real(1e18))),
        start_(velocity),
        fluid_(fluid),
        carrier_(fluid + carried),
        settling_(sphere.settling * gravity) {
    if (reynolds_ > 0) {
      slip_ = measure_(start_ - carrier_);
      factor_ = DragFactor<Real>::at(reynolds_ * slip_).value;
    }
    by_ = Relaxation<Real>::over(stokesTimes_ * factor_ / 2);
    aim();
  }

  KINEMA_HOST_DEVICE static Real nodeOf(int stage) { return stage < 3 ? Real(0.5) : 1; }

  KINEMA_HOST_DEVICE Vector moveTo(int stage) const {
    const Vector level = by_.mean * start_ + by_.gained[1] * target_;
    if (stage == 1) return time_ / 2 * level;
    if (stage == 2) return time_ * (Real(0.5) * level + by_.gained[2] * halfway_);
    if (stage == 3) return time_ * (level + 2 * by_.gained[2] * last_);
    return time_ * (level + by_.gained[2] * slope() + by_.gained[3] * curvature());
  }

  /// Returns false if the drag factor changes too much for one step.
  KINEMA_HOST_DEVICE bool take(int stage, const Vector& fluid) {
    last_ = fluid - fluid_;
    if (stage < 3) halfway_ += last_;
    if (stage == 2) by_ = Relaxation<Real>::over(stokesTimes_ * factor_);
    if (stage == 1 && reynolds_ > 0) correctFactor();
    return isSmooth_;
  }
  KINEMA_HOST_DEVICE bool isSmooth() const { return isSmooth_; }

  // The rest follow the last stage.
  KINEMA_HOST_DEVICE Vector endVelocity() const {
    return by_.kept * start_ + by_.gained[0] * target_ + by_.gained[1] * slope() +
           by_.gained[2] * curvature();
  }
  /// What the fluid alone would have given.
  KINEMA_HOST_DEVICE Vector moveOfFluid() const {
    return time_ * (fluid_ + Real(1. / 6) * (Real(2) * halfway_ + last_));
  }
  /// The part of the move that a method of lower order would lack.
  KINEMA_HOST_DEVICE Vector error() const {
    return time_ * (by_.gained[3] - by_.gained[2] / 4) * curvature();
  }

private:
  // The fluid's velocity along the path is a parabola through the stages' values.
  KINEMA_HOST_DEVICE Vector slope() const { return Real(2) * halfway_ - last_; }
  KINEMA_HOST_DEVICE Vector curvature() const { return Real(4) * (last_ - halfway_); }

  KINEMA_HOST_DEVICE void aim() { target_ = carrier_ + quotient(Real(1), factor_) * settling_; }

  /// One step of Newton's method toward the factor that the slip has halfway, which itself depends on it.
  KINEMA_HOST_DEVICE void correctFactor() {
    constexpr Real tolerance = Real(2e-3);
    const Real slip =
        measure_(by_.kept * (start_ - carrier_) + by_.gained[0] * (target_ - carrier_) - by_.mean * last_);
    const DragFactor<Real> found = DragFactor<Real>::at(reynolds_ * slip);
    const Real change = std::fabs(quotient(found.value, factor_) - 1);
    // The error that is left in the move, against the move.
    const Real error = change * (by_.mean * std::fabs(slip - slip_) + change * slip);
    isSmooth_ = error <= tolerance * (measure_(carrier_) + slip + by_.mean * slip_);
    factor_ += quotient(found.value - factor_, 1 + found.power * by_.gained[0]);
    aim();
  }

  Measure measure_;
  Real reynolds_;
  Real time_;
  Real stokesTimes_;  ///< the step, in relaxation times
  Vector start_;
  Vector fluid_;
  Vector carrier_;
  Vector settling_;
  Real slip_ = 0;
  Real factor_ = 1;
  bool isSmooth_ = true;
  Relaxation<Real> by_{};  ///< over half of the step, and from the third stage on over all of it
  Vector target_{};        ///< the velocity that the sphere relaxes toward at the start
  Vector halfway_{};       ///< the sum of the two middle stages' changes in the fluid's velocity
  Vector last_{};          ///< the latest stage's change
};

}  // namespace kinema
