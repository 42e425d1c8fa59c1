#include "reaction/gershgorin.h"

#include <algorithm>
#include <cmath>

namespace kinema {
namespace {

/// Solves (I - slopes / bound) scales = sizes. The solution is positive, and meets the bound, if and only if
/// the bound is above the largest eigenvalue; otherwise the result is empty.
std::vector<double> scalesFor(std::vector<std::vector<double>> slopes, std::vector<double> scales,
                              double bound) {
  const int count = int(scales.size());
  for (std::vector<double>& row : slopes) {
    for (double& slope : row) slope /= bound;
  }
  for (int f = 0; f < count; ++f) {
    if (!(slopes[f][f] < 1)) return {};
    for (int later = f + 1; later < count; ++later) {
      const double fraction = slopes[later][f] / (1 - slopes[f][f]);
      scales[later] += fraction * scales[f];
      for (int g = f + 1; g < count; ++g) slopes[later][g] += fraction * slopes[f][g];
    }
  }
  for (int f = count - 1; f >= 0; --f) {
    for (int g = f + 1; g < count; ++g) scales[f] += slopes[f][g] * scales[g];
    scales[f] /= 1 - slopes[f][f];
  }
  return scales;
}

}  // namespace

double gershgorinBound(const std::vector<double>& sensitivities, const std::vector<double>& scales) {
  double bound = 0;
  for (std::size_t f = 0; f < scales.size(); ++f) bound = std::max(bound, sensitivities[f] / scales[f]);
  return bound;
}

std::vector<double> balancedScales(const std::vector<std::vector<double>>& slopes,
                                   const std::vector<double>& sizes, double acceptableStiffness,
                                   double widest) {
  const auto fitting = [&](double bound) {
    std::vector<double> scales = scalesFor(slopes, sizes, bound);
    if (scales.empty()) return scales;
    const auto [least, most] = std::minmax_element(scales.begin(), scales.end());
    const double factor = std::min(widest / *most, std::max(1.0, 1 / (widest * *least)));
    if (!(*least * factor * widest > 0.5)) return std::vector<double>();
    for (double& scale : scales) scale *= factor;
    return scales;
  };
  double low = std::clamp(acceptableStiffness / 16, 1e-280, 1e280);
  if (std::vector<double> scales = fitting(low); !scales.empty()) return scales;
  double high = 1e290;
  while (high > 1.02 * low) {
    const double middle = std::sqrt(low) * std::sqrt(high);
    (fitting(middle).empty() ? low : high) = middle;
  }
  std::vector<double> scales = fitting(1.02 * high);
  scales.resize(sizes.size(), 1);
  return scales;
}

}  // namespace kinema
