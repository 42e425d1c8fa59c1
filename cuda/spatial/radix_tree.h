// The shape of a binary tree over sorted leaves, grown from the leaves up in one pass (Apetrei 2014).
//
// The leaf at position p is node 2p + 1. An inner node is 2p, where p is its last leaf if it is a left child
// and its first otherwise (Karras 2012). So n leaves take 2n slots, of which slot 2n - 2 is unused. A node's
// skip link leads to the next node that is not below it, or to 2n, so a walk needs no stack.
#pragma once

#include <cstdint>

#include "core/atomics.h"
#include "spatial/morton.h"

namespace kinema {

/// Node numbers have 31 bits.
inline constexpr std::int64_t mostTreeLeaves = (1 << 30) - 1;

KINEMA_HOST_DEVICE bool isLeafNode(std::int32_t node) {
  return (node & 1) != 0;
}

/// Equals endNode for an empty tree.
KINEMA_HOST_DEVICE std::int32_t rootNode(std::int32_t leafCount) {
  return leafCount == 1 ? 1 : 0;
}

KINEMA_HOST_DEVICE std::int32_t endNode(std::int32_t leafCount) {
  return 2 * leafCount;
}

/// The position of a leaf; or of the first leaf at or below the node that a skip link leads to.
KINEMA_HOST_DEVICE std::int32_t leafPosition(std::int32_t node) {
  return node >> 1;
}

inline constexpr std::int32_t nobodyYet = -1;

/// Runs over the leaves. Each thread climbs from its leaf and stops at a node that it reaches first; the
/// second thread to arrive finds both children made, and joins them. `Nodes` has makeLeaf(node, skip) and
/// join(node, left, right, skip).
template <class Nodes>
struct GrowTree {
  Nodes nodes;
  const SplitDepth* splits;  ///< before each leaf, and after the last
  std::int32_t leafCount;
  std::int32_t* meetings;  ///< one for each leaf, all nobodyYet

  KINEMA_HOST_DEVICE void operator()(std::int64_t leaf) const {
    auto first = std::int32_t(leaf);
    std::int32_t end = first + 1;
    std::int32_t node = 2 * first + 1;
    nodes.makeLeaf(node, skipTo(end));
    while (end - first < leafCount) {
      const bool isLeft = isLeftChild(first, end);
      const std::int32_t split = isLeft ? end : first;
      const std::int32_t siblingsBound = exchangeInOrder(&meetings[split], isLeft ? first : end);
      if (siblingsBound == nobodyYet) return;
      first = isLeft ? first : siblingsBound;
      end = isLeft ? siblingsBound : end;
      node = 2 * (isLeftChild(first, end) ? end - 1 : first);
      nodes.join(node, 2 * (split - 1) + int(split - first == 1), 2 * split + int(end - split == 1),
                 skipTo(end));
    }
  }

private:
  KINEMA_HOST_DEVICE bool isLeftChild(std::int32_t first, std::int32_t end) const {
    return splits[end] > splits[first];
  }

  /// The largest node that starts at this leaf.
  KINEMA_HOST_DEVICE std::int32_t skipTo(std::int32_t leaf) const {
    return 2 * leaf + int(leaf < leafCount && !isLeftChild(leaf, leaf + 1));
  }
};

}  // namespace kinema
