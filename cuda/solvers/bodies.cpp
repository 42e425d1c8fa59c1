#include "solvers/bodies.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "math/counter_random.h"
#include "runtime/error.h"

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

  double diagonal() const { return std::hypot(high.x - low.x, high.y - low.y, high.z - low.z); }
};

Box boundsOf(const Bodies& bodies) {
  Box box{bodies.motions.front().position, bodies.motions.front().position};
  for (const Motion& motion : bodies.motions) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], motion.position[axis]);
      box.high[axis] = std::max(box.high[axis], motion.position[axis]);
    }
  }
  return box;
}

/// `measure` of each body, or of a sample of very many, in ascending order.
template <class Measure>
std::vector<double> sortedSample(const Bodies& bodies, const Measure& measure) {
  std::vector<double> values(std::min(bodies.count(), largestSample));
  const bool takesAll = bodies.count() <= largestSample;
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto drawn = std::size_t(CounterRandom(0, index).uniform() * double(bodies.count() - 1));
    values[index] = measure(bodies.motions[takesAll ? index : drawn]);
  }
  std::sort(values.begin(), values.end());
  return values;
}

/// The diagonal of the middle half's bounds, which stragglers do not change. 0 if all are at one place.
double typicalSize(const Bodies& bodies) {
  Box middle{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto values = sortedSample(bodies, [&](const Motion& motion) { return motion.position[axis]; });
    middle.low[axis] = values[values.size() / 4];
    middle.high[axis] = values[values.size() - 1 - values.size() / 4];
  }
  return middle.diagonal() > 0 ? middle.diagonal() : boundsOf(bodies).diagonal();
}

/// The median speed about the centre, or the speed of an orbit of this radius if that is more.
double typicalSpeed(const Bodies& bodies, double gravity, double radius) {
  const Vec3d drift = bodies.centre().velocity;
  const auto speeds =
      sortedSample(bodies, [&](const Motion& motion) { return largestMagnitude(motion.velocity - drift); });
  return std::max(speeds[speeds.size() / 2], std::sqrt(gravity) * std::sqrt(bodies.totalMass() / radius));
}

/// The difference of two numbers within a factor of two of each other is exact (Sterbenz's lemma).
/// Bodies that span more than that are about as near to 0 as to each other.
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

double Bodies::totalMass() const {
  return std::accumulate(masses.begin(), masses.end(), 0.0);
}

Motion Bodies::centre() const {
  const double total = totalMass();
  Motion sum{};
  for (std::int64_t body = 0; body < count(); ++body) {
    const double share = total > 0 ? masses[body] / total : 1.0 / double(count());
    sum.position += share * motions[body].position;
    sum.velocity += share * motions[body].velocity;
  }
  return sum;
}

BodyUnits naturalUnits(const Bodies& bodies, double gravity, double softening) {
  BodyUnits units;
  const Box bounds = boundsOf(bodies);
  for (int axis = 0; axis < 3; ++axis) units.origin[axis] = exactOrigin(bounds.low[axis], bounds.high[axis]);
  units.length = powerOfTwoAbove(std::max(2 * typicalSize(bodies), softening));
  checkScale("distances", units.length);
  units.mass = powerOfTwoAbove(bodies.totalMass());
  checkScale("masses", units.mass);
  units.speed = powerOfTwoAbove(typicalSpeed(bodies, gravity, units.length));
  checkScale("speeds", units.speed);
  return units;
}

double suggestSoftening(const Bodies& bodies) {
  const double size = typicalSize(bodies);
  return 0.25 * (size > 0 ? size : 1) / std::cbrt(double(bodies.count()));
}

double suggestDuration(const Bodies& bodies, double gravity) {
  const double size = typicalSize(bodies);
  const double radius = size > 0 ? size / 2 : 1;
  return 2 * M_PI * radius / typicalSpeed(bodies, gravity, radius);
}

}  // namespace kinema
