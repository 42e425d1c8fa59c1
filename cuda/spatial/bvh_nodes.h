// A bounding volume hierarchy as plain data. radix_tree.h says how its nodes are numbered.
#pragma once

#include <cstdint>

#include "core/vec3.h"
#include "spatial/radix_tree.h"

namespace kinema {

/// A closed box. A point has low == high. Bounds may be infinite, but not NaN.
struct BoundingBox {
  Vec3<float> low;
  Vec3<float> high;
};

KINEMA_HOST_DEVICE Vec3d centreOf(const BoundingBox& box) {
  return 0.5 * (box.low.as<double>() + box.high.as<double>());
}

KINEMA_HOST_DEVICE BoundingBox unite(const BoundingBox& a, const BoundingBox& b) {
  return {{smaller(a.low.x, b.low.x), smaller(a.low.y, b.low.y), smaller(a.low.z, b.low.z)},
          {larger(a.high.x, b.high.x), larger(a.high.y, b.high.y), larger(a.high.z, b.high.z)}};
}

KINEMA_HOST_DEVICE bool overlap(const BoundingBox& a, const BoundingBox& b) {
  return both(
      both(both(a.low.x <= b.high.x, b.low.x <= a.high.x), both(a.low.y <= b.high.y, b.low.y <= a.high.y)),
      both(a.low.z <= b.high.z, b.low.z <= a.high.z));
}

/// Two aligned 16-byte loads, from one 32-byte sector.
struct alignas(32) BvhNode {
  Vec3<float> low;
  std::int32_t child;  ///< the left child, whose skip link is the right child; in a leaf, the item
  Vec3<float> high;
  std::int32_t skip;

  KINEMA_HOST_DEVICE BoundingBox box() const { return {low, high}; }
};
static_assert(sizeof(BvhNode) == 32);

/// Positions [first, end) in the order of the leaves.
struct LeafRange {
  std::int32_t first;
  std::int32_t end;
};

struct BvhView {
  const BvhNode* nodes;
  const std::int32_t* order;  ///< the item at each leaf position
  std::int32_t count;

  KINEMA_HOST_DEVICE BvhNode node(std::int32_t index) const {
#ifdef __CUDA_ARCH__
    // Left to itself, the compiler splits the loads and delays those that only one branch needs.
    const auto* halves = reinterpret_cast<const float4*>(nodes + index);
    const float4 low = __ldg(halves);
    const float4 high = __ldg(halves + 1);
    return {{low.x, low.y, low.z}, __float_as_int(low.w), {high.x, high.y, high.z}, __float_as_int(high.w)};
#else
    // GCC would copy a whole node through the stack.
    const BvhNode& node = nodes[index];
    return {
        {node.low.x, node.low.y, node.low.z}, node.child, {node.high.x, node.high.y, node.high.z}, node.skip};
#endif
  }

  /// Takes time in proportion to the node's height. walkBvh gives each node's range at no cost.
  KINEMA_HOST_DEVICE LeafRange leavesOf(std::int32_t index) const {
    const std::int32_t end = leafPosition(nodes[index].skip);
    while (!isLeafNode(index)) index = nodes[index].child;
    return {leafPosition(index), end};
  }
};

/// Calls `enter(node, leaves)` for `top`, whose first leaf is `firstLeaf`, and then for the children of each
/// inner node for which it returns true, from left to right. A node is a leaf if its range holds one
/// position.
template <class Tree, class Enter>
KINEMA_HOST_DEVICE void walkBvhFrom(const Tree& tree, std::int32_t top, std::int32_t firstLeaf,
                                    Enter&& enter) {
  const std::int32_t stop = tree.node(top).skip;
  for (std::int32_t index = top; index != stop;) {
    const BvhNode node = tree.node(index);
    const LeafRange leaves{firstLeaf, leafPosition(node.skip)};
    const bool descends = enter(node, leaves) && !isLeafNode(index);
    index = descends ? node.child : node.skip;
    firstLeaf = descends ? firstLeaf : leaves.end;
  }
}

template <class Tree, class Enter>
KINEMA_HOST_DEVICE void walkBvh(const Tree& tree, Enter&& enter) {
  if (tree.count > 0) walkBvhFrom(tree, rootNode(tree.count), 0, enter);
}

/// The `Nodes` of GrowTree for a BVH: each box is fitted as soon as its children's are.
struct FitBoxes {
  const BoundingBox* boxes;
  const std::int32_t* order;
  BvhNode* nodes;

  KINEMA_HOST_DEVICE void makeLeaf(std::int32_t node, std::int32_t skip) const {
    const std::int32_t item = order[leafPosition(node)];
    nodes[node] = {boxes[item].low, item, boxes[item].high, skip};
  }

  KINEMA_HOST_DEVICE void join(std::int32_t node, std::int32_t left, std::int32_t right,
                               std::int32_t skip) const {
    const BvhNode children[2] = {nodes[left], nodes[right]};
    const BoundingBox box = unite(children[0].box(), children[1].box());
    nodes[node] = {box.low, left, box.high, skip};
  }
};

}  // namespace kinema
