// The work whose time decides how a BVH's nodes are laid out.
#pragma once

#include "spatial/bvh_nodes.h"

namespace kinema::bench {

/// The same nodes with one array for each of their eight words.
struct SeparateArrays {
  const float* bounds[6];
  const std::int32_t* children;
  const std::int32_t* skips;
  std::int32_t count;

  KINEMA_HOST_DEVICE BvhNode node(std::int32_t index) const {
    return {{bounds[0][index], bounds[1][index], bounds[2][index]},
            children[index],
            {bounds[3][index], bounds[4][index], bounds[5][index]},
            skips[index]};
  }
};

struct Overlaps {
  std::int64_t count;
  KINEMA_HOST_DEVICE void merge(const Overlaps& other) { count += other.count; }
};

template <class Tree>
struct CountOverlaps {
  using Result = Overlaps;
  Tree tree;
  const BoundingBox* queries;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t index) const {
    const BoundingBox query = queries[index];
    Overlaps found{};
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      const bool meets = overlap(node.box(), query);
      found.count += both(meets, leaves.end - leaves.first == 1) ? 1 : 0;
      return meets;
    });
    return found;
  }
};

}  // namespace kinema::bench
