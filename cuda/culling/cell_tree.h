#pragma once

#include <vector>

#include "culling/cull_walk.h"
#include "culling/polygon_mesh.h"
#include "spatial/bvh.h"

namespace kinema {

/// A mesh and a BVH over its cells. Every context given to it must be on the mesh's device.
class CellTree {
public:
  /// Bytes beyond the mesh's own: what a tree keeps, and the most that building it or culling with it adds
  /// for a while.
  static double keptBytes(std::int64_t cells);
  static double temporaryBytes(std::int64_t cells);

  CellTree(Context& context, Mesh mesh);

  /// The ids of the cells that are kept, in ascending order.
  std::vector<std::uint32_t> cull(Context& context, const Frustum& frustum, Keep keep) const;

  /// Real is the type of the mesh's coordinates.
  template <class Real>
  CullWalk<Real> walk(const Frustum& frustum, Keep keep) const {
    return {tree_.view(), mesh_.view<Real>(), frame_, frustum, keep, mesh_.hasEmptyCells};
  }

private:
  Mesh mesh_;
  BoxFrame frame_;
  Bvh tree_;
};

}  // namespace kinema
