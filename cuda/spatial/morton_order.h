// The two halves of building a tree: putting items in order, and growing nodes over them.
#pragma once

#include <cstdint>

#include "core/algorithms/for_each.h"
#include "core/algorithms/sort.h"
#include "core/error.h"
#include "spatial/radix_tree.h"

namespace kinema {

struct MortonOrder {
  Buffer order;   ///< the item at each position, as std::int32_t
  Buffer splits;  ///< a SplitDepth before each position, and one after the last
};

/// Sorts at least one item by `centreOf(item)`; those at one place stay in order. Where an outlier leaves
/// many items with the same key, they are sorted again in their own bounds, each round resolving 11 bits an
/// axis or more.
template <class Item>
MortonOrder sortByMortonKeys(Context& context, const Item* items, std::int64_t count) {
  if (count > mostTreeLeaves) {
    throw Error("A tree holds at most ", mostTreeLeaves, " items, not ", count, ". Use a smaller input.");
  }
  Device& device = context.device();
  MortonOrder result{device.allocate<std::int32_t>(count), device.allocate<SplitDepth>(count + 1)};
  Buffer keys = device.allocate<std::uint64_t>(count);
  forEachItem(context, count,
              KeyItems<Item>{items, reduceItems(context, count, BoundItems<Item>{items}),
                             keys.as<std::uint64_t>(), result.order.as<std::int32_t>()});
  for (int round = 0;; ++round) {
    context.poll();
    radixSort(context, keys, result.order, count);
    const SortedItems<Item> sorted{items, keys.as<std::uint64_t>(), result.order.as<std::int32_t>(), count};
    const FindSplits<Item> findSplits{sorted, round, result.splits.as<SplitDepth>()};
    if (!reduceItems(context, count + 1, findSplits).needsNewKeys) return result;

    const std::int64_t slots = count / longestTiedRun;
    const Buffer runBounds = device.allocate<PointBounds>(slots);
    const Buffer newKeys = device.allocate<std::uint64_t>(count);
    forEachItem(context, slots, FillItems<PointBounds>{runBounds.as<PointBounds>(), {}});
    forEachItem(context, count, BoundRuns<Item>{sorted, runBounds.as<PointBounds>()});
    forEachItem(context, count,
                KeyRuns<Item>{sorted, runBounds.as<PointBounds>(), newKeys.as<std::uint64_t>()});
    keys = newKeys;
  }
}

/// See GrowTree. The result does not depend on which thread gets where first.
template <class Nodes>
void growTree(Context& context, const Nodes& nodes, const SplitDepth* splits, std::int32_t leafCount) {
  const Buffer meetings = context.device().allocate<std::int32_t>(leafCount);
  forEachItem(context, leafCount, FillItems<std::int32_t>{meetings.as<std::int32_t>(), nobodyYet});
  forEachItem(context, leafCount, GrowTree<Nodes>{nodes, splits, leafCount, meetings.as<std::int32_t>()});
}

}  // namespace kinema
