// Moves a body along its Kepler orbit, in the universal variable of Stumpff (Danby 1992, section 6.9), which
// treats ellipses, parabolas and hyperbolas alike. Masses include the gravitational constant.
#pragma once

#include "gravity/body_steps.h"

namespace kinema {

/// G_k(s) = s^k c_k(β s²), where c_k are Stumpff's functions and s is the universal anomaly.
struct StumpffValues {
  double g0, g1, g2, g3;
};

/// Up to this |β s²|, the series in stumpffSeries are exact to round-off.
inline constexpr double widestStumpffSeries = 2.5;

/// The sum of (-z)^k / (2k + Order)!, with its even and odd terms apart, which halves the chain of
/// operations.
template <int Order>
KINEMA_HOST_DEVICE double stumpffSum(double z) {
  constexpr int terms = 10;
  double factorial = 1;
  double coefficients[terms] = {};
  KINEMA_UNROLL
  for (int n = 2; n < 2 * terms - 1 + Order; ++n) {
    factorial *= n;
    if (n >= Order && (n - Order) % 2 == 0) coefficients[(n - Order) / 2] = 1 / factorial;
  }
  double even = coefficients[terms - 2];
  double odd = coefficients[terms - 1];
  KINEMA_UNROLL
  for (int k = terms - 4; k >= 0; k -= 2) {
    even = even * (z * z) + coefficients[k];
    odd = odd * (z * z) + coefficients[k + 1];
  }
  return even - z * odd;
}

KINEMA_HOST_DEVICE StumpffValues stumpffSeries(double beta, double s) {
  const double z = beta * s * s;
  const double g2 = s * s * stumpffSum<2>(z);
  const double g3 = s * s * s * stumpffSum<3>(z);
  return {1 - beta * g2, s - beta * g3, g2, g3};
}

/// For any anomaly: the series at a fraction of it, and then the formulas for twice an angle.
KINEMA_HOST_DEVICE StumpffValues stumpffValues(double beta, double s) {
  int halvings = 0;
  for (; std::fabs(beta * s * s) > widestStumpffSeries && halvings < 64; ++halvings) s /= 2;
  StumpffValues g = stumpffSeries(beta, s);
  for (; halvings > 0; --halvings, s *= 2) {
    const double g2 = 2 * g.g1 * g.g1;
    g = {1 - beta * g2, 2 * g.g0 * g.g1, g2, 2 * (g.g3 + g.g1 * g.g2)};
  }
  return g;
}

class KeplerOrbit {
public:
  KINEMA_HOST_DEVICE KeplerOrbit(const Motion& start, double mass)
      : start_(start),
        mass_(mass),
        radius_(lengthOf(start.position)),
        inverseRadius_(1 / radius_),
        eta_(dot(start.position, start.velocity)),
        beta_(2 * mass * inverseRadius_ - dot(start.velocity, start.velocity)),
        zeta_(mass - beta_ * radius_) {}

  /// With no branch, so that a loop over bodies is vectorised. Returns false, and an `end` of no use, if the
  /// time is too much of the orbit.
  KINEMA_HOST_DEVICE bool tryShortDrift(double time, Motion& end) const {
    const double straight = time * inverseRadius_;
    const double bend = 0.5 * eta_ * inverseRadius_ * straight;
    double s = straight * (1 - bend + 2 * bend * bend - zeta_ * inverseRadius_ * straight * straight * sixth);

    // Householder's method of fourth order, and then Halley's.
    StumpffValues g = stumpffSeries(beta_, s);
    double miss = timeAt(s, g) - time;
    double slope = radiusAt(g);
    double curve = eta_ * g.g0 + zeta_ * g.g1;
    const double twist = zeta_ * g.g0 - beta_ * eta_ * g.g1;
    s -= miss * (slope * slope - 0.5 * miss * curve) /
         (slope * (slope * slope - miss * curve) + sixth * twist * miss * miss);
    g = stumpffSeries(beta_, s);
    miss = timeAt(s, g) - time;
    slope = radiusAt(g);
    curve = eta_ * g.g0 + zeta_ * g.g1;
    const double change = miss * slope / (0.5 * miss * curve - slope * slope);

    // The cube of a change this small is below round-off, so Taylor's series takes the place of a third sum.
    constexpr double smallChange = 2e-6;
    const double half = 0.5 * change;
    end = motionAt(g.g1 + change * (g.g0 - half * beta_ * g.g1), g.g2 + change * (g.g1 + half * g.g0));
    return both(both(std::fabs(change) <= smallChange * std::fabs(s),
                     std::fabs(change * curve) <= smallChange * slope),
                std::fabs(beta_ * s * s) <= widestStumpffSeries);
  }

  /// Far along a hyperbola, Kepler's equation is a small difference of huge terms. So a long drift goes there
  /// in legs. If `time` is over one leg, this takes that leg's time from it, sets `end`, and returns true.
  KINEMA_HOST_DEVICE bool tryHyperbolicLeg(double& time, Motion& end) const {
    if (!(beta_ < 0)) return false;
    const double s = std::copysign(1.5 / std::sqrt(-beta_), time);
    const StumpffValues g = stumpffSeries(beta_, s);
    const double leg = timeAt(s, g);
    // A stop far inside the semi-major axis would lose the energy to rounding instead.
    if (!(std::fabs(leg) < std::fabs(time)) || -beta_ * radiusAt(g) < mass_) return false;
    time -= leg;
    end = motionAt(g.g1, g.g2);
    return true;
  }

  /// For any orbit and any time.
  KINEMA_HOST_DEVICE Motion drift(double time) const {
    // The anomaly lies between `near` and `far`, since the time grows with it.
    double near = 0;
    double far = 0;
    if (beta_ > 0) {
      const double turn = 2 * M_PI / std::sqrt(beta_);
      time = std::remainder(time, turn * mass_ / beta_);
      far = std::copysign(turn, time);
    } else {
      far = std::copysign(smaller(std::fabs(time) * inverseRadius_, 1 / std::sqrt(std::fabs(beta_))), time);
      for (int n = 0;
           n < mostIterations && std::fabs(timeAt(far, stumpffValues(beta_, far))) < std::fabs(time); ++n) {
        near = far;
        far *= 2;
      }
    }
    double s = std::fabs(time) * inverseRadius_ < std::fabs(far) && near == 0 ? time * inverseRadius_
                                                                              : (near + far) / 2;
    double lastChange = infinity<double>;
    StumpffValues g{};
    for (int n = 0; n < mostIterations; ++n) {
      g = stumpffValues(beta_, s);
      const double miss = timeAt(s, g) - time;
      (miss * time < 0 ? near : far) = s;
      // Newton's method, with bisection wherever it would leave the bracket or is slow.
      double next = s - miss / radiusAt(g);
      if (std::fabs(next - s) <= roundOff * std::fabs(s)) break;
      if (!((next - near) * (far - next) > 0 && std::fabs(next - s) < lastChange / 2))
        next = (near + far) / 2;
      lastChange = std::fabs(next - s);
      if (lastChange <= roundOff * std::fabs(s)) break;
      s = next;
    }
    return motionAt(g.g1, g.g2);
  }

private:
  static constexpr double sixth = 1.0 / 6;
  static constexpr double roundOff = 1e-15;
  static constexpr int mostIterations = 200;

  KINEMA_HOST_DEVICE double timeAt(double s, const StumpffValues& g) const {
    return radius_ * s + eta_ * g.g2 + zeta_ * g.g3;
  }
  KINEMA_HOST_DEVICE double radiusAt(const StumpffValues& g) const {
    return radius_ + eta_ * g.g1 + zeta_ * g.g2;
  }

  /// Gauss's f and g functions. The changes are summed first, which loses the least to rounding.
  KINEMA_HOST_DEVICE Motion motionAt(double g1, double g2) const {
    const double pull = -mass_ / (radius_ + eta_ * g1 + zeta_ * g2);
    const auto& [position, velocity] = start_;
    return {position + ((-mass_ * inverseRadius_ * g2) * position + (radius_ * g1 + eta_ * g2) * velocity),
            velocity + ((pull * inverseRadius_ * g1) * position + (pull * g2) * velocity)};
  }

  Motion start_;
  double mass_;
  double radius_;
  double inverseRadius_;
  double eta_;   ///< r·v
  double beta_;  ///< mass over the semi-major axis
  double zeta_;
};

KINEMA_OUT_OF_LINE inline Motion longKeplerDrift(Motion start, double mass, double time) {
  // Each leg changes the distance severalfold, so these cross the range of a double.
  constexpr int mostLegs = 1000;
  for (int leg = 0; leg < mostLegs; ++leg) {
    if (!KeplerOrbit(start, mass).tryHyperbolicLeg(time, start)) break;
  }
  return KeplerOrbit(start, mass).drift(time);
}

}  // namespace kinema
