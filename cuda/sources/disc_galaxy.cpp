#include "sources/disc_galaxy.h"

#include <algorithm>
#include <cmath>

#include "sources/plummer_sphere.h"

namespace kinema {
namespace {

// The disc's scale length is the unit of length.
constexpr double discMass = 0.25;
constexpr double discHeight = 0.12;
constexpr double discEdge = 7;
/// Stable against rings, and cool enough to grow spiral arms.
constexpr double toomreQ = 1.3;
constexpr PlummerSphere bulge{0.08, 0.4, 0.95};
constexpr PlummerSphere halo{0.67, 3, 0.9};

constexpr int ringCount = 1024;
constexpr double innermostRing = 1e-3;
constexpr double ringSpacing = 0.01;  // in the logarithm of the radius

double ringRadius(double ring) {
  return innermostRing * std::exp(ring * ringSpacing);
}

double sphereMassWithin(double radius) {
  return bulge.massWithin(radius) + halo.massWithin(radius);
}

/// Freeman's curve for a thin exponential disc, eased inside the disc's thickness, plus the spheres.
double circularSpeedSquared(double radius) {
  const double y = std::hypot(radius, discHeight) / 2;
  const double bessels =
      std::cyl_bessel_i(0, y) * std::cyl_bessel_k(0, y) - std::cyl_bessel_i(1, y) * std::cyl_bessel_k(1, y);
  return discMass * radius * radius / 2 * bessels + sphereMassWithin(radius) / radius;
}

}  // namespace

DiscGalaxy::DiscGalaxy() : rings_(ringCount) {
  double bulgePressure = 0;
  double haloPressure = 0;
  for (int index = ringCount - 1; index >= 0; --index) {
    const double radius = ringRadius(index);
    Ring& ring = rings_[index];
    ring.circularSpeedSquared = circularSpeedSquared(radius);
    const double slope =
        std::log(circularSpeedSquared(ringRadius(index + 1)) / ring.circularSpeedSquared) / ringSpacing;
    ring.epicycleRatioSquared = (2 + slope) / 4;

    // The spherical Jeans equation, integrated inward, with the disc's mass spread over shells.
    const double mass = sphereMassWithin(radius) + discMass * (1 - (1 + radius) * std::exp(-radius));
    const auto dispersionSquared = [&](const PlummerSphere& sphere, double& pressure) {
      const double density = sphere.density(radius);
      const double weight = density * mass / radius * ringSpacing;
      pressure += weight;
      return density > 0 ? (pressure - weight / 2) / density : 0;
    };
    ring.bulgeDispersionSquared = dispersionSquared(bulge, bulgePressure);
    ring.haloDispersionSquared = dispersionSquared(halo, haloPressure);
  }
}

double DiscGalaxy::massOf(Part part) {
  if (part == DISC) return discMass;
  return part == BULGE ? bulge.mass : halo.mass;
}

double DiscGalaxy::interpolate(double Ring::*quantity, double radius) const {
  const double place = std::clamp(std::log(radius / innermostRing) / ringSpacing, 0.0, ringCount - 2.0);
  const int index = int(place);
  return mix(rings_[index].*quantity, rings_[index + 1].*quantity, place - index);
}

Motion DiscGalaxy::draw(Part part, CounterRandom& random) const {
  if (part == DISC) return drawFromDisc(random);
  const double radius = (part == BULGE ? bulge : halo).drawRadius(random);
  const auto dispersion = part == BULGE ? &Ring::bulgeDispersionSquared : &Ring::haloDispersionSquared;
  return PlummerSphere::draw(random, radius, interpolate(dispersion, radius));
}

Motion DiscGalaxy::drawFromDisc(CounterRandom& random) const {
  double radius = discEdge;
  while (radius >= discEdge) radius = -std::log(random.uniform() * random.uniform());
  const double height = discHeight * std::atanh(2 * random.uniform() - 1);
  const double angle = random.angle();

  const double surfaceDensity = discMass / (2 * M_PI) * std::exp(-radius);
  const double circularSquared = interpolate(&Ring::circularSpeedSquared, radius);
  const double ratioSquared = interpolate(&Ring::epicycleRatioSquared, radius);
  const double epicycle = 2 * std::sqrt(ratioSquared * circularSquared) / std::max(radius, innermostRing);
  const double radialDispersion = toomreQ * 3.36 * surfaceDensity / epicycle;
  // The disc's own weight, and the spheres' pull toward the plane over the mean square height.
  const double meanSquareHeight = M_PI * M_PI / 12 * discHeight * discHeight;
  const double verticalDispersion = std::sqrt(
      M_PI * surfaceDensity * discHeight + meanSquareHeight * sphereMassWithin(radius) / std::pow(radius, 3));
  // Random motion bears some of the weight, so the disc turns slower than a circular orbit.
  const double meanSquared =
      circularSquared + radialDispersion * radialDispersion * (1 - ratioSquared - 2 * radius);

  const double outward = radialDispersion * random.normal();
  const double around =
      std::sqrt(std::max(meanSquared, 0.0)) + radialDispersion * std::sqrt(ratioSquared) * random.normal();
  const double upward = verticalDispersion * random.normal();
  const double cosine = std::cos(angle);
  const double sine = std::sin(angle);
  return {{radius * cosine, radius * sine, height},
          {outward * cosine - around * sine, outward * sine + around * cosine, upward}};
}

}  // namespace kinema
