// Boxes for a mesh's cells, and the walk that finds the cells which a frustum keeps.
#pragma once

#include "culling/cell_in_frustum.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

/// Boxes are floats. They are measured from the mesh's middle, in a unit scaled to its size, so they stay
/// tight wherever the mesh lies.
struct BoxFrame {
  Vec3d origin;
  double unit;  ///< a power of two

  KINEMA_HOST_DEVICE Vec3d toWorld(const Vec3<float>& point) const {
    return origin + unit * point.as<double>();
  }

  /// Rounds down if `side` is -1, and up if it is 1.
  KINEMA_HOST_DEVICE Vec3<float> fromWorld(const Vec3d& point, double side) const {
    const Vec3d local = (1 / unit) * (point - origin);
    const Vec3d slack{std::fabs(local.x) + 1e-24, std::fabs(local.y) + 1e-24, std::fabs(local.z) + 1e-24};
    return (local + side * 0x1p-23 * slack).as<float>();
  }
};

template <class Real>
struct BoundCells {
  MeshView<Real> mesh;
  BoxFrame frame;
  BoundingBox* boxes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t id) const {
    const MeshCell<Real> cell = mesh.cell(id);
    Vec3d low = cell.size > 0 ? cell[0] : frame.origin;
    Vec3d high = low;
    for (std::int64_t corner = 1; corner < cell.size; ++corner) {
      const Vec3d point = cell[corner];
      low = {smaller(low.x, point.x), smaller(low.y, point.y), smaller(low.z, point.z)};
      high = {larger(high.x, point.x), larger(high.y, point.y), larger(high.z, point.z)};
    }
    boxes[id] = {frame.fromWorld(low, -1), frame.fromWorld(high, 1)};
  }
};

/// The leaves are split into equal chunks. Each chunk is walked from the root, and most walks end within a
/// few nodes, so threads need no queue.
template <class Real>
struct CullWalk {
  BvhView tree;
  MeshView<Real> mesh;
  BoxFrame frame;
  Frustum frustum;
  Keep keep;
  bool hasEmptyCells;

  /// Calls `take(leaves)` for each run of kept leaves in the chunk, and returns the number of nodes tested.
  template <class Take>
  KINEMA_HOST_DEVICE int walkChunk(std::int64_t chunk, std::int64_t chunks, const Take& take) const {
    const auto first = std::int32_t(chunk * tree.count / chunks);
    const auto end = std::int32_t((chunk + 1) * tree.count / chunks);
    const Overlap wanted = keep == Keep::Outside ? Overlap::None : Overlap::Whole;
    int tested = 0;
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      const LeafRange own{larger(leaves.first, first), smaller(leaves.end, end)};
      if (own.first >= own.end) return false;
      ++tested;
      const Overlap found = frustum.overlapOfBox(frame.toWorld(node.low), frame.toWorld(node.high));
      if (found != Overlap::Partial && found != wanted) return false;
      if (found == Overlap::Partial || hasEmptyCells) {
        if (leaves.end - leaves.first > 1) return true;
        if (!isKept(frustum, mesh.cell(node.child), keep)) return false;
      }
      take(own);
      return false;
    });
    return tested;
  }
};

}  // namespace kinema
