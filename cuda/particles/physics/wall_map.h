// Tells at a glance that a place in a mesh is far from its boundary and its solids, so that a random walk
// there need not look for them.
#pragma once

#include "core/algorithms/items.h"
#include "particles/mesh/mesh_flow.h"

namespace kinema {

class Context;

template <class Real>
struct WallMap {
  static constexpr int furthest = 8;

  /// For each voxel, how many voxels away the nearest one with a wall is, along the axis where that is most.
  std::uint32_t* levels;
  Vec3<Real> low;
  Real width;
  Vec3<int> size;
  bool hasOpenings;

  KINEMA_HOST_DEVICE Vec3<int> voxelOf(const Vec3<Real>& place) const {
    const Vec3<Real> at = quotient(Real(1), width) * (place - low);
    const auto along = [](Real position, int count) {
      return int(clampTo<Real>(position, 0, Real(count - 1)));
    };
    return {along(at.x, size.x), along(at.y, size.y), along(at.z, size.z)};
  }
  KINEMA_HOST_DEVICE int indexOf(const Vec3<int>& voxel) const {
    return voxel.x + size.x * (voxel.y + size.y * voxel.z);
  }

  /// No wall is nearer than this.
  KINEMA_HOST_DEVICE Real clearanceAt(const Vec3<Real>& place) const {
    return width * larger<Real>(Real(levels[indexOf(voxelOf(place))]) - Real(1.01), 0);
  }
};

/// Keeps a WallMap on the device.
template <class Real>
class MappedWalls {
public:
  /// `cellWidth` is the mesh's usual one.
  void update(Context& context, const MeshFlow<Real>& flow, double cellWidth);
  const WallMap<Real>& view() const { return view_; }

private:
  Buffer levels_;
  WallMap<Real> view_{};
};

/// Surveys each simplex's walls, and if there is a map, marks them in it.
template <class Real>
struct MarkWalls {
  struct Result {
    Vec3d low, high;
    bool isSet, hasOpenings;

    KINEMA_HOST_DEVICE void merge(const Result& other) {
      Bounds joined{low, high};
      if (other.isSet) joined.merge({other.low, other.high});
      *this = isSet ? Result{joined.low, joined.high, true, hasOpenings || other.hasOpenings} : other;
    }
  };

  MeshFlow<Real> flow;
  WallMap<Real> map;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t simplex) const {
    const SimplexLinks links = flow.mesh.simplices[simplex];
    if (!links.hasVolume()) return {};
    const int dimension = flow.mesh.dimension;
    bool touchesSolid = false;
    for (int n = 0; n <= dimension && flow.mayBeSolid; ++n)
      touchesSolid = touchesSolid || flow.velocityAt(links.nodes[n], Real(0.5)).w < 0;
    Result found{};
    for (int face = 0; face <= dimension; ++face) {
      const std::int32_t next = links.neighbours[face];
      if (next >= 0 && !touchesSolid) continue;
      Bounds box;
      for (int n = 0; n <= dimension; ++n) {
        if (n != face) box.add(flow.mesh.nodes[links.nodes[n]].xyz().template as<double>());
      }
      found.merge({box.low, box.high, true, next < 0 && flow.roles[-1 - next] == FaceRole::Opening});
      if (map.levels != nullptr) mark(box);
    }
    return found;
  }

  KINEMA_HOST_DEVICE void mark(const Bounds& box) const {
    const Vec3<int> first = map.voxelOf(box.low.as<Real>());
    const Vec3<int> last = map.voxelOf(box.high.as<Real>());
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) storeRelaxed(map.levels + map.indexOf({x, y, z}), 0U);
      }
    }
  }
};

/// 1 for each node that is on a wall or an opening, and 0 for the rest, as std::uint32_t.
template <class Real>
Buffer findBoundaryNodes(Context& context, const MeshFlow<Real>& flow, std::int64_t nodes);

template <class Real>
struct MarkBoundaryNodes {
  MeshFlow<Real> flow;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    const SimplexLinks links = flow.mesh.simplices[simplex];
    for (int face = 0; face <= flow.mesh.dimension && links.hasVolume(); ++face) {
      const std::int32_t index = -1 - links.neighbours[face];
      if (index < 0 || flow.mesh.faces[index].isSeam || flow.roles[index] == FaceRole::Periodic) continue;
      for (int n = 0; n <= flow.mesh.dimension; ++n) {
        if (n != face) storeRelaxed(marks + links.nodes[n], 1U);
      }
    }
  }
};

/// One axis of the distance transform.
struct SpreadLevels {
  const std::uint32_t* from;
  int stride;
  int size;
  int furthest;
  std::uint32_t* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t voxel) const {
    const auto at = int(voxel / stride % size);
    std::uint32_t level = from[voxel];
    for (int step = larger(-furthest, -at); step <= smaller(furthest, size - 1 - at); ++step)
      level = smaller(
          level, larger(from[voxel + std::int64_t(step) * stride], std::uint32_t(step < 0 ? -step : step)));
    to[voxel] = level;
  }
};

}  // namespace kinema
