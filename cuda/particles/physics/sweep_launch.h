// How each back end passes particles between ShortSteps and GeneralSteps.
#pragma once

#include <atomic>

#include "core/algorithms/counts.h"
#include "core/error.h"
#include "particles/particle_set.h"
#include "particles/physics/general_step.h"
#include "particles/physics/short_steps.h"

namespace kinema {

/// On a GPU one general step would hold up a whole warp, so those of a round are gathered and taken together.
template <class View, class Path, bool Inertial>
void sweepInRounds(Context& context, ShortSteps<View, Path, Inertial> steps, std::int64_t count,
                   ItemCost cost) {
  using Item = Handover<typename View::Real>;
  constexpr double generalWork = 256;
  Device& card = context.device();
  // A particle is handed over at most once in each step.
  const Buffer counts = card.upload(std::vector<std::uint32_t>(steps.stepCount + 1));
  Buffer handed;
  for (auto* counter = counts.as<std::uint32_t>(); count > 0; ++counter) {
    const Buffer handovers = card.allocate<Item>(handed ? roundedCapacity(count) : count);
    steps.handovers = handovers.as<Item>();
    steps.handoverCount = counter;
    device::forEachItem(context, count, steps, cost);
    count = readCount(context, counter);
    handed = handovers;
    steps.handed = handed.as<Item>();
    device::forEachItem(context, count, GeneralSteps<View>{steps}, {generalWork, cost.costFactor});
  }
}

/// A general step in a damaged mesh can be slow, so every thread heeds an abort between steps.
class AbortWatch {
public:
  explicit AbortWatch(Context& context) : context_(context) {}

  void operator()() const {
    if (isAborted_.load(std::memory_order_relaxed)) throw Aborted();
    try {
      context_.poll();
    } catch (const Aborted&) {
      isAborted_ = true;
      throw;
    }
  }

private:
  Context& context_;
  mutable std::atomic<bool> isAborted_{false};
};

/// For a sweep that has no short path.
template <class View>
void sweepGenerally(Context& context, const GeneralSteps<View>& steps, std::int64_t count, ItemCost cost) {
  const AbortWatch poll(context);
  withCuda(
      context.device(), [&] { device::forEachItem(context, count, steps, cost); },
      [&] {
        host::forEachItem(
            context, count, [&](std::int64_t item) { steps.take(item, poll); }, cost);
      });
}

template <class View, class Path, bool Inertial>
void sweepInTurn(Context& context, const ShortSteps<View, Path, Inertial>& steps, std::int64_t count,
                 ItemCost cost) {
  const GeneralSteps<View> general{steps};
  const AbortWatch poll(context);
  const auto sweepOne = [&](std::int64_t index) {
    Handover<typename View::Real> at{std::uint32_t(index), -1, 0};
    auto body = steps.load(index);
    while (!steps.goOn(body, at, steps.stepCount)) {
      poll();
      body = general.finish(body, at);
    }
    steps.store(index, body);
  };
  // One particle fills no wide vector, so it is not compiled for them.
  host::forEachItem(
      context, count, [&](std::int64_t index) { host::withBestSimd([&] { sweepOne(index); }, 1); }, cost);
}

}  // namespace kinema
