#include "gravity/forces/force_error.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/forces/force_sample.h"
#include "gravity/forces/force_sum.h"

namespace kinema {
namespace {

/// A stride of the golden ratio spreads the samples evenly, and does not alias with a lattice that the bodies
/// may lie on.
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

std::int64_t samplesAmong(std::int64_t count, std::int64_t total) {
  return std::min(count, divideRoundingUp(ForceError::mostSamples * count, total));
}

ForceError summarise(std::vector<double> errors) {
  std::sort(errors.begin(), errors.end());
  return {errors[errors.size() / 2], errors[errors.size() * 99 / 100]};
}

/// The ordinals that ShuffleBodies draws on one rank, ascending.
std::vector<std::int64_t> sampledOrdinals(const BodyOwners& owners) {
  std::vector<std::int64_t> ordinals;
  const auto drawAmong = [&](std::int64_t first, std::int64_t count) {
    const std::int64_t stride = count > 0 ? goldenStride(count) : 0;
    for (std::int64_t slot = 0; slot < samplesAmong(count, owners.total()); ++slot)
      ordinals.push_back(first + (slot + 1) * stride % count);
  };
  drawAmong(0, owners.sourceTotal());
  drawAmong(owners.sourceTotal(), owners.total() - owners.sourceTotal());
  std::sort(ordinals.begin(), ordinals.end());
  return ordinals;
}

}  // namespace

template <class Real>
ForceError sampleForceError(Context& context, const GravityProblem<Pull<Real>>& solved) {
  Device& device = context.device();
  const Buffer buffer = device.allocate<PointMass<Real>>(solved.targets.count);
  auto* shuffled = buffer.as<PointMass<Real>>();
  const Buffer softenings =
      solved.targetSoftenings != nullptr ? device.allocate<Real>(solved.targets.count) : Buffer();
  const auto from = [](auto* values, std::int64_t first) {
    return values != nullptr ? values + first : values;
  };
  std::vector<double> errors;
  const auto sampleAmong = [&](std::int64_t first, std::int64_t count) {
    if (count == 0) return;
    const std::int64_t samples = samplesAmong(count, solved.targets.count);
    const Buffer found = device.allocate<Pull<Real>>(samples);
    const Buffer exact = device.allocate<Pull<Real>>(samples);
    forEachItem(
        context, count,
        ShuffleBodies<Real>{solved.targets.bodies + first, solved.fields + first, count, goldenStride(count),
                            samples, shuffled + first, found.as<Pull<Real>>(),
                            from(solved.targetSoftenings, first), from(softenings.as<Real>(), first)});
    DirectSum<Pull<Real>>().sum(context, {{shuffled + first, samples, first == 0},
                                          shuffled,
                                          solved.sourceCount,
                                          solved.softeningSquared,
                                          exact.as<Pull<Real>>(),
                                          from(softenings.as<Real>(), first),
                                          softenings.as<Real>()});
    const Buffer foundOnHost = device.download(found);
    const Buffer exactOnHost = device.download(exact);
    for (std::int64_t sample = 0; sample < samples; ++sample) {
      errors.push_back(
          relativeError(foundOnHost.as<Pull<Real>>()[sample], exactOnHost.as<Pull<Real>>()[sample]));
    }
  };
  sampleAmong(0, solved.sourceCount);
  sampleAmong(solved.sourceCount, solved.targets.count - solved.sourceCount);
  return summarise(std::move(errors));
}

// The sample goes to every rank, and the pulls of each rank's sources on it come back.
template <class Real>
ForceError sampleForceError(Context& context, const BodyOwners& owners, const LocalBodies& local,
                            const Buffer& bodies, double softening, const Buffer& fields) {
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const std::vector<std::int64_t> wanted = sampledOrdinals(owners);
  const Buffer ordinals = readableOnHost(device, local.ordinals);
  const Buffer fieldsOnHost = readableOnHost(device, fields);
  const Buffer reordered = device.download(bodies);
  auto* own = reordered.as<PointMass<Real>>();
  std::vector<PointMass<Real>> ownSample;
  std::vector<Pull<Real>> found;
  std::int64_t sampledSources = 0;
  for (std::int64_t body = 0; body < local.count; ++body) {
    if (!std::binary_search(wanted.begin(), wanted.end(), ordinals.as<std::uint32_t>()[body])) continue;
    ownSample.push_back(own[body]);
    found.push_back(fieldsOnHost.as<Pull<Real>>()[body]);
    if (body < local.sourceCount) std::swap(own[sampledSources++], own[body]);
  }
  const std::int64_t first = startsOfLists(ranks, std::int64_t(ownSample.size()))[ranks.rank()];
  const auto count = std::int64_t(wanted.size());
  const Buffer sample = device.upload(joinLists(ranks, ownSample));
  const Buffer sources = device.uploadBytes(own, reordered.bytes());
  const Buffer pulls = device.allocate<Pull<Real>>(count);
  const auto pullOn = [&](const Targets<PointMass<Real>>& targets, std::int64_t firstField) {
    DirectSum<Pull<Real>>().sum(context, {targets, sources.as<PointMass<Real>>(), local.sourceCount,
                                          Real(softening * softening), pulls.as<Pull<Real>>() + firstField});
  };
  pullOn({sample.as<PointMass<Real>>(), count, false}, 0);
  pullOn({sources.as<PointMass<Real>>(), sampledSources, true}, first);  // again, without self-pulls

  const Buffer pullsOnHost = readableOnHost(device, pulls);
  const auto* ownParts = pullsOnHost.as<Pull<Real>>();
  const std::vector<Pull<Real>> parts = joinLists(ranks, std::vector<Pull<Real>>(ownParts, ownParts + count));
  std::vector<double> errors(found.size());
  for (std::size_t index = 0; index < found.size(); ++index) {
    Pull<Real> exact{};
    for (int rank = 0; rank < ranks.size(); ++rank) exact.merge(parts[rank * count + first + index]);
    errors[index] = relativeError(found[index], exact);
  }
  return summarise(joinLists(ranks, errors));
}

template ForceError sampleForceError<float>(Context&, const BodyOwners&, const LocalBodies&, const Buffer&,
                                            double, const Buffer&);
template ForceError sampleForceError<double>(Context&, const BodyOwners&, const LocalBodies&, const Buffer&,
                                             double, const Buffer&);
template ForceError sampleForceError(Context&, const GravityProblem<Pull<float>>&);
template ForceError sampleForceError(Context&, const GravityProblem<Pull<double>>&);

}  // namespace kinema
