#include "sources/plummer_sphere.h"

#include <algorithm>
#include <cmath>

namespace kinema {
namespace {

Vec3d drawDirection(CounterRandom& random) {
  const double z = 2 * random.uniform() - 1;
  const double angle = random.angle();
  const double across = std::sqrt(1 - z * z);
  return {across * std::cos(angle), across * std::sin(angle), z};
}

/// A speed over the escape speed. Its density is q²(1 − q²)^3.5, which stays under 0.1.
double drawEscapeFraction(CounterRandom& random) {
  for (;;) {
    const double q = random.uniform();
    if (0.1 * random.uniform() < q * q * std::pow(1 - q * q, 3.5)) return q;
  }
}

}  // namespace

double PlummerSphere::massWithin(double radius) const {
  return mass * std::min(1.0, std::pow(radius / std::hypot(radius, scale), 3) / kept);
}

double PlummerSphere::density(double radius) const {
  return massWithin(radius) < mass ? std::pow(std::hypot(radius, scale), -5) : 0;
}

double PlummerSphere::ownDispersionSquared(double radius) const {
  return mass / (6 * std::hypot(radius, scale));
}

double PlummerSphere::drawRadius(CounterRandom& random) const {
  return scale / std::sqrt(std::pow(kept * random.uniform(), -2.0 / 3) - 1);
}

Motion PlummerSphere::draw(CounterRandom& random, double radius, double dispersionSquared) {
  const Vec3d position = radius * drawDirection(random);
  const double speed = std::sqrt(12 * dispersionSquared) * drawEscapeFraction(random);
  return {position, speed * drawDirection(random)};
}

}  // namespace kinema
