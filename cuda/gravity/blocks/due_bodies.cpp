#include "gravity/blocks/due_bodies.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/algorithms/scan.h"
#include "gravity/blocks/block_steps.h"

namespace kinema {
namespace {

/// The same order as ListDue's. A hard binary comes here millions of times, so it is one plain loop.
void listOnHost(const float* steps, std::int64_t count, float longest, const ActiveBodies& active,
                std::int32_t* order) {
  std::int32_t* due = order;
  std::int32_t* waiting = order + active.sources;
  for (std::int32_t body = 0; body < active.sourceCount; ++body)
    *(steps[body] <= longest ? due : waiting)++ = body;
  for (auto body = std::int32_t(active.sourceCount); body < count; ++body) {
    if (steps[body] <= longest) *waiting++ = body;
  }
}

}  // namespace

DueBodies findDueBodies(Context& context, const LocalBodies& local, const Buffer& steps, double clock) {
  Device& device = context.device();
  const auto longest = float(longestStepAt(clock));
  const float* lengths = steps.as<float>();
  DueBodies due = allOf(local);
  Buffer marks;
  if (device.isGpu()) {
    marks = device.allocate<std::uint32_t>(local.count + 1);
    const MarkDue::Result counts =
        reduceItems(context, local.count + 1,
                    MarkDue{lengths, local.count, local.sourceCount, longest, marks.as<std::uint32_t>()});
    due.sources = counts.sources;
    due.tracers = counts.tracers;
  } else {
    const auto isDue = [=](float step) { return step <= longest; };
    due.sources = std::count_if(lengths, lengths + local.sourceCount, isDue);
    due.tracers = std::count_if(lengths + local.sourceCount, lengths + local.count, isDue);
  }
  if (due.count() == local.count) return due;
  due.storage = device.allocate<std::int32_t>(local.count);
  auto* order = due.storage.as<std::int32_t>();
  if (marks) {
    exclusiveScan(context, marks.as<std::uint32_t>(), local.count + 1);
    forEachItem(context, local.count, ListDue{marks.as<std::uint32_t>(), due, order});
  } else {
    listOnHost(lengths, local.count, longest, due, order);
  }
  due.order = order;
  return due;
}

}  // namespace kinema
