#include "gravity/bodies.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/rank_lists.h"

namespace kinema {
namespace {

/// Products of a few quantities within this factor of 1 stay within a double's range.
constexpr double widestScale = 1e90;
constexpr std::int64_t largestSample = 16384;

double powerOfTwoAbove(double value) {
  if (!std::isfinite(value)) return value;
  return value > 0 ? std::ldexp(1.0, std::ilogb(value) + 1) : 1;
}

struct Box {
  Vec3d low;
  Vec3d high;

  void merge(const Box& other) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], other.low[axis]);
      high[axis] = std::max(high[axis], other.high[axis]);
    }
  }

  double diagonal() const { return std::hypot(high.x - low.x, high.y - low.y, high.z - low.z); }
};

Box boundsOf(Ranks& ranks, const Bodies& bodies) {
  constexpr double far = infinity<double>;
  const Box nothing{{far, far, far}, {-far, -far, -far}};
  Box own = nothing;
  for (const Motion& motion : bodies.motions) own.merge({motion.position, motion.position});
  Box all = nothing;
  for (const Box& box : ranks.gather(own)) all.merge(box);
  return all;
}

/// `measure` of each body, or of a sample of very many, in ascending order.
template <class Measure>
std::vector<double> sortedSample(Ranks& ranks, const Bodies& bodies, const Measure& measure) {
  const std::vector<std::int64_t> starts = startsOfLists(ranks, bodies.count());
  const std::int64_t total = starts.back();
  std::vector<double> values;
  for (std::int64_t index = 0; index < std::min(total, largestSample); ++index) {
    const auto drawn = std::int64_t(CounterRandom(0, index).uniform() * double(total - 1));
    const std::int64_t body = (total <= largestSample ? index : drawn) - starts[ranks.rank()];
    if (body >= 0 && body < bodies.count()) values.push_back(measure(bodies.motions[body]));
  }
  values = joinLists(ranks, values);
  std::sort(values.begin(), values.end());
  return values;
}

/// The diagonal of the interquartile box, which outliers do not change. 0 if all bodies are at one place.
double typicalSize(Ranks& ranks, const Bodies& bodies) {
  Box middle{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto values =
        sortedSample(ranks, bodies, [&](const Motion& motion) { return motion.position[axis]; });
    middle.low[axis] = values[values.size() / 4];
    middle.high[axis] = values[values.size() - 1 - values.size() / 4];
  }
  return middle.diagonal() > 0 ? middle.diagonal() : boundsOf(ranks, bodies).diagonal();
}

/// The median speed about the centre, or the speed of an orbit of this radius if that is more.
double typicalSpeed(Ranks& ranks, const Bodies& bodies, double gravity, double radius) {
  const Vec3d drift = centreOfMass(ranks, bodies).velocity;
  const auto speeds = sortedSample(
      ranks, bodies, [&](const Motion& motion) { return largestMagnitude(motion.velocity - drift); });
  return std::max(speeds[speeds.size() / 2],
                  std::sqrt(gravity) * std::sqrt(totalMassOf(ranks, bodies) / radius));
}

/// An origin that can be subtracted from every coordinate in [low, high] without rounding: the difference of
/// two numbers within a factor of two of each other is exact (Sterbenz's lemma). Bodies that span more than
/// that are about as near to 0 as to each other, so 0 serves.
double exactOrigin(double low, double high) {
  if (low > 0 && high <= 2 * low) return low;
  return high < 0 && low >= 2 * high ? high : 0;
}

void checkScale(const char* quantity, double scale) {
  if (scale > 1 / widestScale && scale < widestScale) return;
  throw Error("The bodies' ", quantity, " are about ", scale, ", too far from 1 to compute with. ",
              "Check GravitationalConstant and Softening, or use other units.");
}

}  // namespace

double totalMassOf(Ranks& ranks, const Bodies& bodies) {
  return ranks.sum(std::accumulate(bodies.masses.begin(), bodies.masses.end(), 0.0));
}

Motion centreOfMass(Ranks& ranks, const Bodies& bodies) {
  const double total = totalMassOf(ranks, bodies);
  const double count = ranks.sum(double(bodies.count()));
  Motion own{};
  for (std::int64_t body = 0; body < bodies.count(); ++body) {
    const double fraction = total > 0 ? bodies.masses[body] / total : 1 / count;
    own.position += fraction * bodies.motions[body].position;
    own.velocity += fraction * bodies.motions[body].velocity;
  }
  Motion sum{};
  for (const Motion& part : ranks.gather(own)) {
    sum.position += part.position;
    sum.velocity += part.velocity;
  }
  return sum;
}

BodyUnits naturalUnits(Ranks& ranks, const Bodies& bodies, double gravity, double softening) {
  BodyUnits units;
  const Box bounds = boundsOf(ranks, bodies);
  for (int axis = 0; axis < 3; ++axis) units.origin[axis] = exactOrigin(bounds.low[axis], bounds.high[axis]);
  // A lone body's only scale is its distance from the origin, about which a potential may swing it.
  const double size = bounds.diagonal() > 0 ? 2 * typicalSize(ranks, bodies) : largestMagnitude(bounds.low);
  units.length = powerOfTwoAbove(std::max(size, softening));
  checkScale("distances", units.length);
  units.mass = powerOfTwoAbove(totalMassOf(ranks, bodies));
  checkScale("masses", units.mass);
  units.speed = powerOfTwoAbove(typicalSpeed(ranks, bodies, gravity, units.length));
  checkScale("speeds", units.speed);
  return units;
}

bool isFlatAlong(Ranks& ranks, const Bodies& bodies, int axis) {
  const Box bounds = boundsOf(ranks, bodies);
  return bounds.low[axis] == bounds.high[axis];
}

bool arePointMasses(Ranks& ranks, const Bodies& bodies) {
  const double total = totalMassOf(ranks, bodies);
  double sources = 0;
  double squaredFractions = 0;
  for (const double mass : bodies.masses) {
    if (mass == 0) continue;
    ++sources;
    squaredFractions += (mass / total) * (mass / total);
  }
  // A body with half of the mass gives a quarter by itself.
  return ranks.sum(sources) <= fewBodies || ranks.sum(squaredFractions) > 0.25;
}

bool hasMassiveDisc(Ranks& ranks, const Bodies& bodies) {
  const double total = totalMassOf(ranks, bodies);
  double sources = 0;
  double heaviest = 0;
  for (const double mass : bodies.masses) {
    sources += int(mass > 0);
    heaviest = std::max(heaviest, mass);
  }
  const double light = (total - ranks.largest(heaviest)) / fewBodies;
  double lightMass = 0;
  for (const double mass : bodies.masses) lightMass += mass < light ? mass : 0;
  return ranks.sum(sources) > fewBodies && ranks.sum(lightMass) > 0.1 * total;
}

double suggestSoftening(Ranks& ranks, const Bodies& bodies) {
  const double size = typicalSize(ranks, bodies);
  return 0.25 * (size > 0 ? size : 1) / std::cbrt(ranks.sum(double(bodies.count())));
}

double suggestDuration(Ranks& ranks, const Bodies& bodies, double gravity) {
  const double size = typicalSize(ranks, bodies);
  const double radius = size > 0 ? size / 2 : 1;
  return 2 * M_PI * radius / typicalSpeed(ranks, bodies, gravity, radius);
}

}  // namespace kinema
