#include "solvers/force_error.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "math/force_sample.h"
#include "solvers/force_sum.h"
#include "solvers/item_back_end.h"

namespace kinema {
namespace {

/// Multiples of the golden ratio fall evenly, and in step with no lattice that the bodies may lie on.
std::int64_t goldenStride(std::int64_t count) {
  auto stride = std::int64_t(0.6180339887498949 * double(count));
  while (std::gcd(stride, count) != 1) ++stride;
  return stride;
}

template <class Real>
double relativeError(const Pull<Real>& found, const Pull<Real>& exact) {
  const auto length = [](const Vec3d& vector) { return std::hypot(vector.x, vector.y, vector.z); };
  const Vec3d ours = found.acceleration.template as<double>();
  const Vec3d theirs = exact.acceleration.template as<double>();
  const double scale = std::max(length(ours), length(theirs));
  const double error = scale == 0 ? 0 : length(ours - theirs) / scale;
  return isNan(error) ? infinity<double> : error;
}

}  // namespace

template <class Real>
ForceError sampleForceError(Context& context, const GravityProblem<Pull<Real>>& solved) {
  Device& device = context.device();
  const Buffer buffer = device.allocate<PointMass<Real>>(solved.targetCount);
  auto* shuffled = buffer.as<PointMass<Real>>();
  std::vector<double> errors;
  const auto sampleAmong = [&](std::int64_t first, std::int64_t count) {
    if (count == 0) return;
    const std::int64_t samples =
        std::min(count, divideRoundingUp(ForceError::mostSamples * count, solved.targetCount));
    const Buffer found = device.allocate<Pull<Real>>(samples);
    const Buffer exact = device.allocate<Pull<Real>>(samples);
    forEachItem(context, count,
                SampleBodies<Real>{solved.targets + first, solved.fields + first, count, goldenStride(count),
                                   samples, shuffled + first, found.as<Pull<Real>>()});
    DirectSum<Pull<Real>>().sum(context, {shuffled + first, samples, shuffled, solved.sourceCount,
                                          solved.softeningSquared, exact.as<Pull<Real>>()});
    const Buffer foundOnHost = device.download(found);
    const Buffer exactOnHost = device.download(exact);
    for (std::int64_t sample = 0; sample < samples; ++sample) {
      errors.push_back(
          relativeError(foundOnHost.as<Pull<Real>>()[sample], exactOnHost.as<Pull<Real>>()[sample]));
    }
  };
  sampleAmong(0, solved.sourceCount);
  sampleAmong(solved.sourceCount, solved.targetCount - solved.sourceCount);
  std::sort(errors.begin(), errors.end());
  return {errors[errors.size() / 2], errors[errors.size() * 99 / 100]};
}

template ForceError sampleForceError(Context&, const GravityProblem<Pull<float>>&);
template ForceError sampleForceError(Context&, const GravityProblem<Pull<double>>&);

}  // namespace kinema
