// For each node, a list of the items that have it.
#pragma once

#include "core/algorithms/counts.h"
#include "core/algorithms/sort.h"

namespace kinema {

struct IncidenceView {
  const std::uint32_t* starts;
  const std::int32_t* items;
};

struct Incidence {
  Buffer starts;
  Buffer items;
  std::int64_t count = 0;

  IncidenceView view() const { return {starts.as<std::uint32_t>(), items.as<std::int32_t>()}; }
};

/// `nodesOf(item, visit)` calls `visit(node)` for each node of an item.
template <class NodesOf>
struct CountIncidences {
  NodesOf nodesOf;
  std::uint32_t* counts;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    std::uint32_t count = 0;
    nodesOf(item, [&count](std::int32_t) { ++count; });
    counts[item] = count;
  }
};

template <class NodesOf>
struct ListIncidences {
  NodesOf nodesOf;
  const std::uint32_t* firsts;
  std::uint64_t* nodes;
  std::int32_t* items;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    std::uint32_t place = firsts[item];
    nodesOf(item, [&](std::int32_t node) {
      nodes[place] = node;
      items[place++] = std::int32_t(item);
    });
  }
};

struct FindListStarts {
  const std::uint64_t* sortedNodes;
  std::uint32_t count;
  std::uint32_t* starts;

  KINEMA_HOST_DEVICE void operator()(std::int64_t node) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = count; low < high;) {
      const std::uint32_t middle = low + (high - low) / 2;
      if (sortedNodes[middle] < std::uint64_t(node)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[node] = low;
  }
};

/// Each list is in the order of the items.
template <class NodesOf>
Incidence findIncidence(Context& context, const NodesOf& nodesOf, std::int64_t itemCount,
                        std::int64_t nodeCount) {
  Device& device = context.device();
  Counts counts(context, itemCount);
  forEachItem(context, itemCount, CountIncidences<NodesOf>{nodesOf, counts.data()});
  const std::int64_t count = counts.scan();
  Incidence result{device.allocate<std::uint32_t>(nodeCount + 1), device.allocate<std::int32_t>(count),
                   count};
  Buffer nodes = device.allocate<std::uint64_t>(count);
  forEachItem(context, itemCount,
              ListIncidences<NodesOf>{nodesOf, counts.data(), nodes.as<std::uint64_t>(),
                                      result.items.as<std::int32_t>()});
  radixSort(context, nodes, result.items, count, bitsToCount(nodeCount));
  forEachItem(
      context, nodeCount + 1,
      FindListStarts{nodes.as<std::uint64_t>(), std::uint32_t(count), result.starts.as<std::uint32_t>()});
  return result;
}

}  // namespace kinema
