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
    const std::uint32_t index = owners.ownOrder()[body];
    const double softening =
        system.settings.hasSoftenings ? own.softenings[index] / system.units.length : system.softening;
    attractors.push_back(
        attractorOf(own.masses[index] / system.units.mass, ordinals[body], softening * softening));
  }
  keepHeaviest(attractors);
  attractors = joinLists(context.ranks(), attractors);
  keepHeaviest(attractors);
  first_ = context.device().upload(attractors);
}

Attractor BodyWatch::attractorOf(double mass, std::int64_t ordinal, double softeningSquared) const {
  return {system_.gravity * mass, std::pow(system_.gravity * mass, -2.0 / 3), ordinal, softeningSquared};
}

Buffer BodyWatch::attractorsOf(const LocalBodies& local) const {
  if (!isOn()) return {};
  Device& device = context_.device();
  const Buffer masses = readableOnHost(device, local.masses);
  const Buffer softenings = local.softenings ? readableOnHost(device, local.softenings) : Buffer();
  std::vector<Attractor> attractors(local.sourceCount);
  for (std::int64_t body = 0; body < local.sourceCount; ++body)
    attractors[body] =
        attractorOf(masses.as<double>()[body], body,
                    softenings ? softenings.as<double>()[body] : system_.softening * system_.softening);
  keepHeaviest(attractors);
  return device.upload(attractors);
}

template <class Field>
OrbitReport BodyWatch::follow(BodyState& state, const BodyStep<Field>& timing, const ActiveBodies& active,
                              const Buffer& ends, const Buffer& drifts, const Buffer& rates,
                              bool mayOverwrite) const {
  Device& device = context_.device();
  const LocalBodies& local = state.local;
  const auto count = int(state.attractors.bytes() / sizeof(Attractor));
  OrbitStep step{timing.motions,
                 ends.as<Motion>(),
                 local.ordinals.as<std::uint32_t>(),
                 state.attractors.as<Attractor>(),
                 count,
                 nullptr};
  const Buffer attractorSteps =
      rates ? device.allocate<AttractorStep>(count) : stepsOfAttractors(local, step);
  step.attractorSteps = attractorSteps.as<AttractorStep>();
  if (rates) {
    Buffer& history = state.attractorHistory;
    if (timing.steps == nullptr) {
      history = device.upload(std::vector<Motion>(attractorHistoryRows * count));
    } else if (!mayOverwrite) {
      history = device.duplicate(history);
    }
    // A frame at the time of a step has its row already.
    const bool hasRow = timing.steps != nullptr && timing.sharedLength == 0;
    Motion* row = hasRow ? nullptr : history.as<Motion>() + historyRowAt(state.clock) * count;
    forEachItem(context_, count, PredictAttractors<Field>{timing, step.attractors, step.attractorSteps, row});
  }
  return reduceItems(
      context_, active.count(),
      FollowOrbits<Field>{step, timing, active,
                          timing.steps != nullptr ? state.attractorHistory.as<Motion>() : nullptr,
                          local.masses.as<double>(), local.softenings.as<double>(), system_.gravity,
                          lightMass_, state.drifts.as<float>(), drifts.as<float>(), rates.as<float>()});
}

#define KINEMA_INSTANTIATE(Field)                                                                 \
  template OrbitReport BodyWatch::follow(BodyState&, const BodyStep<Field>&, const ActiveBodies&, \
                                         const Buffer&, const Buffer&, const Buffer&, bool) const;
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

Buffer BodyWatch::stepsOfAttractors(const LocalBodies& local, OrbitStep step) const {
  Device& device = context_.device();
  Ranks& ranks = context_.ranks();
  constexpr std::size_t numbersPerStep = sizeof(AttractorStep) / sizeof(double);
  // Each attractor is on one rank. The other ranks leave its slots at -infinity, so the maximum over the
  // ranks is that rank's value.
  std::vector<double> numbers(ranks.isAlone() ? 0 : step.attractorCount * numbersPerStep, -infinity<double>);
  Buffer own = ranks.isAlone() ? device.allocate<AttractorStep>(step.attractorCount) : device.upload(numbers);
  step.attractorSteps = own.as<AttractorStep>();
  forEachItem(context_, local.sourceCount, CopyAttractors{step});
  if (ranks.isAlone()) return own;
  std::copy_n(readableOnHost(device, own).as<double>(), numbers.size(), numbers.begin());
  ranks.keepLargest(numbers.data(), int(numbers.size()));
  return device.upload(numbers);
}

}  // namespace kinema
