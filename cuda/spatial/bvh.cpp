#include "spatial/bvh.h"

#include "spatial/morton_order.h"

namespace kinema {

Bvh buildBvh(Context& context, const BoundingBox* boxes, std::int64_t count) {
  if (count == 0) return {};
  const MortonOrder sorted = sortByMortonKeys(context, boxes, count);
  Bvh tree{context.device().allocate<BvhNode>(2 * count), sorted.order, std::int32_t(count)};
  growTree(context, FitBoxes{boxes, tree.order.as<std::int32_t>(), tree.nodes.as<BvhNode>()},
           sorted.splits.as<SplitDepth>(), tree.count);
  return tree;
}

}  // namespace kinema
