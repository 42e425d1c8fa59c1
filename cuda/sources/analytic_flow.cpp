#include "sources/analytic_flow.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/thread_pool.h"

namespace kinema {
namespace {

using Vector = std::array<double, 3>;

struct Scene {
  Vector low;
  Vector high;
  Vector dyeCentre;
  double dyeRadius;
};

Scene sceneOf(Flow flow) {
  switch (flow) {
    case Flow::Abc:
      return {{0, 0, 0}, {2 * M_PI, 2 * M_PI, 2 * M_PI}, {M_PI, M_PI, M_PI}, 1.2};
    case Flow::DoubleGyre:
      return {{0, 0, 0}, {2, 1, 1}, {1, 0.5, 0.5}, 0.3};
    case Flow::Rotation:
      return {{-1, -1, -1}, {1, 1, 1}, {0.5, 0, 0}, 0.3};
    default:
      return {{0, 0, 0}, {1, 1, 1}, {0.35, 0.35, 0.35}, 0.15};
  }
}

/// Every flow here is made of functions of one coordinate each, so the trigonometry is done once an axis.
struct Factors {
  double first;
  double second;
};

Factors factorsAt(Flow flow, int axis, double x, double time) {
  switch (flow) {
    case Flow::Abc:
      return {std::sin(x), std::cos(x)};
    case Flow::DoubleGyre: {
      const double sway = axis == 0 ? 0.25 * std::sin(M_PI / 5 * time) : 0;
      const double phase = M_PI * (sway * x * x + (1 - 2 * sway) * x);
      return {std::sin(phase), std::cos(phase) * (2 * sway * x + 1 - 2 * sway)};
    }
    case Flow::Rotation:
      return {x, 0};
    default:
      return {std::pow(std::sin(M_PI * x), 2), std::sin(2 * M_PI * x)};
  }
}

Vector velocityFrom(Flow flow, Factors x, Factors y, Factors z, bool isFlat, double reversal) {
  switch (flow) {
    case Flow::Abc:
      return {std::sqrt(3.0) * z.first + y.second, std::sqrt(2.0) * x.first + std::sqrt(3.0) * z.second,
              y.first + std::sqrt(2.0) * x.second};
    case Flow::DoubleGyre:
      return {-0.1 * M_PI * x.first * y.second, 0.1 * M_PI * x.second * y.first, 0};
    case Flow::Rotation:
      return {-y.first, x.first, 0};
    default:  // LeVeque 1996
      if (isFlat) return {reversal * x.first * y.second, -reversal * x.second * y.first, 0};
      return {2 * reversal * x.first * y.second * z.second, -reversal * x.second * y.first * z.second,
              -reversal * x.second * y.second * z.first};
  }
}

}  // namespace

AnalyticFlow::AnalyticFlow(Flow flow, const std::array<int, 3>& points) : flow_(flow), points_(points) {
  const Scene scene = sceneOf(flow);
  for (int axis = 0; axis < 3; ++axis) {
    // ABC is periodic, so its last point stops one spacing short of the first one's image.
    const int gaps = std::max(1, flow == Flow::Abc ? points[axis] : points[axis] - 1);
    origin_[axis] = points[axis] > 1 ? scene.low[axis] : 0;
    spacing_[axis] = (scene.high[axis] - scene.low[axis]) / gaps;
  }
}

void AnalyticFlow::sample(const IndexBox& points, double time, double duration, float* velocity,
                          float* dye) const {
  const Scene scene = sceneOf(flow_);
  std::array<std::vector<Factors>, 3> factors;
  std::array<std::vector<double>, 3> squaredDistances;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = points.begin[axis]; i < points.end[axis]; ++i) {
      const double x = origin_[axis] + i * spacing_[axis];
      factors[axis].push_back(factorsAt(flow_, axis, x, time));
      squaredDistances[axis].push_back(
          points_[axis] > 1 ? std::pow((x - scene.dyeCentre[axis]) / scene.dyeRadius, 2) : 0);
    }
  }
  const double reversal = duration != 0 ? std::cos(M_PI * time / duration) : 1;
  const std::int64_t rows = std::int64_t(points.size(1)) * points.size(2);
  parallelForRanges(rows, 65536 / points_[0] + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) {
      const auto j = row % points.size(1);
      const auto k = row / points.size(1);
      for (std::int64_t i = 0, index = row * points.size(0); i < points.size(0); ++i, ++index) {
        const Vector u =
            velocityFrom(flow_, factors[0][i], factors[1][j], factors[2][k], points_[2] == 1, reversal);
        std::copy(u.begin(), u.end(), velocity + 3 * index);
        const double outward =
            std::min(1.0, squaredDistances[0][i] + squaredDistances[1][j] + squaredDistances[2][k]);
        dye[index] = float(std::pow(1 - outward * outward, 2));
      }
    }
  });
}

}  // namespace kinema
