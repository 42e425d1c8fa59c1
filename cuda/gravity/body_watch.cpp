#include "gravity/body_watch.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// A body with less than this fraction of the total mass is light.
constexpr double lightFraction = 0.01;

void keepHeaviest(std::vector<Attractor>& attractors) {
  const auto end =
      attractors.begin() + std::min<std::ptrdiff_t>(fewBodies, std::ptrdiff_t(attractors.size()));
  std::partial_sort(attractors.begin(), end, attractors.end(), [](const Attractor& a, const Attractor& b) {
    return std::tie(b.mass, a.ordinal) < std::tie(a.mass, b.ordinal);
  });
  attractors.erase(end, attractors.end());
}

}  // namespace

BodyWatch::BodyWatch(Context& context, const Bodies& own, const BodySystem& system)
    : context_(context), system_(system) {
  const BodyOwners& owners = system.owners;
  if (owners.sourceTotal() == 0 || !arePointMasses(context.ranks(), own)) return;
  lightMass_ = lightFraction * system.gravity * system.totalMass;
  std::vector<Attractor> attractors;
  const std::vector<std::uint32_t> ordinals = owners.ownOrdinals();
  for (std::size_t body = 0; body < ordinals.size() && ordinals[body] < owners.sourceTotal(); ++body) {
    const double mass = system.gravity * (own.masses[owners.ownOrder()[body]] / system.units.mass);
    attractors.push_back({mass, std::pow(mass, -2.0 / 3), ordinals[body]});
  }
  keepHeaviest(attractors);
  attractors = joinLists(context.ranks(), attractors);
  keepHeaviest(attractors);
  count_ = int(attractors.size());
  attractors_ = context.device().upload(attractors);
}

OrbitReport BodyWatch::follow(const LocalBodies& local, const Motion* starts, const Motion* ends,
                              double length, Buffer& drifts) const {
  OrbitStep step{starts, ends,   local.ordinals.as<std::uint32_t>(), attractors_.as<Attractor>(),
                 count_, nullptr};
  const Buffer attractorSteps = stepsOfAttractors(local, step);
  step.attractorSteps = attractorSteps.as<AttractorStep>();
  const Buffer before = std::exchange(drifts, context_.device().allocate<float>(local.count));
  FollowOrbits follow{};
  follow.step = step;
  follow.masses = local.masses.as<double>();
  follow.gravity = system_.gravity;
  follow.lightMass = lightMass_;
  follow.softeningSquared = system_.softening * system_.softening;
  follow.length = length;
  follow.usesJerk = system_.settings.integrator == BodyIntegrator::Hermite;
  follow.driftsBefore = before.as<float>();
  follow.drifts = drifts.as<float>();
  return reduceItems(context_, local.count, follow);
}

Buffer BodyWatch::stepsOfAttractors(const LocalBodies& local, OrbitStep step) const {
  Device& device = context_.device();
  Ranks& ranks = context_.ranks();
  constexpr std::size_t numbersPerStep = sizeof(AttractorStep) / sizeof(double);
  // Each attractor is on one rank. The other ranks leave its slots at -infinity, so the maximum over the
  // ranks is that rank's value.
  std::vector<double> numbers(ranks.isAlone() ? 0 : count_ * numbersPerStep, -infinity<double>);
  Buffer own = ranks.isAlone() ? device.allocate<AttractorStep>(count_) : device.upload(numbers);
  step.attractorSteps = own.as<AttractorStep>();
  forEachItem(context_, local.sourceCount, CopyAttractors{step});
  if (ranks.isAlone()) return own;
  std::copy_n(readableOnHost(device, own).as<double>(), numbers.size(), numbers.begin());
  ranks.keepLargest(numbers.data(), int(numbers.size()));
  return device.upload(numbers);
}

}  // namespace kinema
