#pragma once

#include <cstdint>

#include "core/context.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

/// A linear BVH with one item in each leaf, on the device that built it. Walk its view with walkBvh.
struct Bvh {
  /// Bytes for each item: in the finished tree, and at the peak of building it. The caller's boxes are not
  /// counted.
  static constexpr double keptBytes = 2 * sizeof(BvhNode) + sizeof(std::int32_t);
  static constexpr double peakBytes = keptBytes + sizeof(SplitDepth) + sizeof(std::int32_t);

  Buffer nodes;
  Buffer order;
  std::int32_t count = 0;

  BvhView view() const { return {nodes.as<BvhNode>(), order.as<std::int32_t>(), count}; }
};

/// `boxes` is on the context's device, and is not needed afterwards. The same boxes give the same tree.
/// Throws Error for more than mostTreeLeaves.
Bvh buildBvh(Context& context, const BoundingBox* boxes, std::int64_t count);

}  // namespace kinema
