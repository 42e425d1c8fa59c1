#include "gravity/forces/force_centre.h"

#include <algorithm>
#include <cmath>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_sample.h"

namespace kinema {
namespace {

using Sample = std::vector<SampledBody>;

constexpr std::int64_t bodiesPerMedian = 255;
constexpr std::int64_t bodiesPerCheck = 4096;
constexpr std::size_t targetsPerCheck = 256;
constexpr double mostBlur = 1e-3;

/// This rank's part of a sample of at most `most` of the ordinals from `begin` to `end`.
Sample ownSample(Context& context, const BodySnapshot& bodies, std::int64_t begin, std::int64_t end,
                 std::int64_t most) {
  if (begin == end || bodies.local.count == 0) return {};
  const std::int64_t stride = divideRoundingUp(end - begin, most);
  Sample sample(divideRoundingUp(end - begin, stride), {{}, 0, -1});
  const Buffer slots = context.device().upload(sample);
  forEachItem(
      context, bodies.local.count,
      SampleBodies{bodies.motions, bodies.local.masses.as<double>(),
                   bodies.local.ordinals.as<std::uint32_t>(), begin, end, stride, slots.as<SampledBody>()});
  const Buffer filled = readableOnHost(context.device(), slots);
  sample.erase(std::copy_if(filled.as<SampledBody>(), filled.as<SampledBody>() + sample.size(),
                            sample.begin(), [](const SampledBody& body) { return body.ordinal >= 0; }),
               sample.end());
  return sample;
}

Sample joined(Ranks& ranks, const Sample& own) {
  Sample all = joinLists(ranks, own);
  std::sort(all.begin(), all.end(),
            [](const SampledBody& one, const SampledBody& other) { return one.ordinal < other.ordinal; });
  return all;
}

template <class Measure>
double medianOf(const Sample& sample, const Measure& measure) {
  std::vector<double> values(sample.size());
  std::transform(sample.begin(), sample.end(), values.begin(), measure);
  const auto middle = values.begin() + std::ptrdiff_t(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

struct Middle {
  Vec3d median;
  double spread;  ///< the median distance from `median`
};

Middle middleOf(const Sample& sample, Vec3d Motion::*vector) {
  Vec3d median{};
  for (int axis = 0; axis < 3; ++axis)
    median[axis] = medianOf(sample, [&](const SampledBody& body) { return (body.motion.*vector)[axis]; });
  return {median, medianOf(sample, [&](const SampledBody& body) {
            return largestMagnitude(body.motion.*vector - median);
          })};
}

/// A body's position relative to the centre: exact, and rounded to Single as the force sums see it.
struct Rounded {
  Vec3d exact;
  Vec3d seen;
  double mass;

  double shift() const { return largestMagnitude(seen - exact); }
};

/// To a float's 24 bits, whatever the magnitude.
double roundToSingle(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, 24)), exponent - 24);
}

std::vector<Rounded> roundAbout(const Vec3d& centre, const Sample& sample) {
  std::vector<Rounded> rounded;
  rounded.reserve(sample.size());
  for (const SampledBody& body : sample) {
    const Vec3d at = body.motion.position - centre;
    rounded.push_back({at, {roundToSingle(at.x), roundToSingle(at.y), roundToSingle(at.z)}, body.mass});
  }
  return rounded;
}

bool isBlurred(const Rounded& target, const std::vector<Rounded>& bodies, double softening) {
  const auto pullFrom = [&](const Vec3d& offset, double mass) {
    const double square = dot(offset, offset) + softening * softening;
    return square > 0 ? (mass / (square * std::sqrt(square))) * offset : Vec3d{};
  };
  Vec3d change{};
  double parts = 0;
  for (const Rounded& source : bodies) {
    if (source.mass == 0) continue;
    const Vec3d pull = pullFrom(source.exact - target.exact, source.mass);
    change += pullFrom(source.seen - target.seen, source.mass) - pull;
    parts += largestMagnitude(pull);
  }
  return largestMagnitude(change) > mostBlur * parts;
}

}  // namespace

Motion ForceCentre::roundedAt(double now) const {
  Vec3d at = positionAt(now);
  for (int axis = 0; axis < 3 && grain > 0; ++axis) at[axis] -= std::fmod(at[axis], grain);
  return {at, median.velocity};
}

ForceCentre findForceCentre(Context& context, const BodySnapshot& bodies, double time, const Vec3d& drift) {
  // A tracer's pull depends only on its distance from the sources, so only sources are sampled.
  const Sample sample =
      joined(context.ranks(), ownSample(context, bodies, 0, bodies.sourceTotal, bodiesPerMedian));
  if (sample.empty()) return {{{}, drift}, time, 1};
  const Middle place = middleOf(sample, &Motion::position);
  const Middle speed = middleOf(sample, &Motion::velocity);
  const bool driftIsTypical = largestMagnitude(drift - speed.median) <= 4 * speed.spread;
  // A grain of 1, the solver's unit of length, is too coarse if a quarter of the bodies are far away.
  const double grain = place.spread > 0 ? std::min(1.0, std::ldexp(32.0, std::ilogb(place.spread))) : 0;
  return {{place.median, driftIsTypical ? drift : speed.median}, time, grain};
}

bool singleLosesAccuracy(Context& context, const BodySnapshot& bodies, const Vec3d& centre,
                         double softening) {
  Sample own = ownSample(context, bodies, 0, bodies.sourceTotal, bodiesPerCheck);
  const Sample tracers = ownSample(context, bodies, bodies.sourceTotal, bodies.total, bodiesPerCheck);
  own.insert(own.end(), tracers.begin(), tracers.end());
  // Most runs end here: softening hides a shift that is far below it.
  const auto mayMatter = [&](const Rounded& body) { return body.shift() > 0.1 * mostBlur * softening; };
  std::vector<Rounded> sample = roundAbout(centre, own);
  if (!context.ranks().any(std::any_of(sample.begin(), sample.end(), mayMatter))) return false;

  sample = roundAbout(centre, joined(context.ranks(), own));
  std::stable_sort(sample.begin(), sample.end(),
                   [](const Rounded& one, const Rounded& other) { return one.shift() > other.shift(); });
  // Half of the targets are those that are shifted most, and half are spread over the rest.
  const std::size_t stride = sample.size() / (targetsPerCheck / 2) + 1;
  for (std::size_t body = 0; body < sample.size() && mayMatter(sample[body]);
       body += body < targetsPerCheck / 2 || sample.size() <= targetsPerCheck ? 1 : stride) {
    if (isBlurred(sample[body], sample, softening)) return true;
  }
  return false;
}

}  // namespace kinema
