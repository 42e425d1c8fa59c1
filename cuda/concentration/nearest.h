// What the searches for the nearest cell of a mesh and of a line share.
#pragma once

#include "concentration/bins.h"
#include "mesh/chart.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

/// Takes a point into a mesh's coordinates.
struct MeshProjection {
  MeshChart chart;
  int flatAxis;
  double level;  ///< of a flat mesh along that axis
  double typicalSize;

  /// `height` is how far the point was moved to bring it into a flat mesh's plane.
  KINEMA_HOST_DEVICE Vec3d placeOf(const Vec3d& point, double& height) const {
    const Vec3d place = chart.toMesh(point);
    const Vec3d inPlane{flatAxis == 0 ? level : place.x, flatAxis == 1 ? level : place.y,
                        flatAxis == 2 ? level : place.z};
    height = flatAxis < 0 ? 0 : largestMagnitude(place - inPlane);
    return inPlane;
  }

  /// A distance in widths of a cell. A contour has tiny cells, so none counts as smaller than the usual one.
  KINEMA_HOST_DEVICE float gapOf(double distance, double width) const {
    return float(distance / larger(width, typicalSize));
  }

  /// How far the point may have moved when it was stored.
  KINEMA_HOST_DEVICE double roundingOf(const Vec3d& point, double roundOff) const {
    if (!chart.isSpherical) return chart.scale * roundOff * largestMagnitude(point);
    const double depth = chart.depthOfCentre > 0 ? std::fabs(point.z) / chart.depthOfCentre : 0;
    return chart.scale * roundOff * (radiansPerDegree * (std::fabs(point.x) + std::fabs(point.y)) + depth);
  }
};

/// Bounds the distances in a search, so that their squares are finite.
inline constexpr double farthestPlace = 1e30;

/// For a BoundingBox or Bounds.
template <class Box>
KINEMA_HOST_DEVICE double squaredDistanceTo(const Box& box, const Vec3d& place) {
  const Vec3d below = box.low - place;
  const Vec3d above = -1.0 * (box.high - place);
  const Vec3d beyond{larger(larger(below.x, above.x), 0.0), larger(larger(below.y, above.y), 0.0),
                     larger(larger(below.z, above.z), 0.0)};
  return dot(beyond, beyond);
}

/// From the point at `offset` to the segment from 0 to `edge`.
KINEMA_HOST_DEVICE double squaredDistanceToEdge(const Vec3d& edge, const Vec3d& offset) {
  const Vec3d apart = offset - clampTo(dot(offset, edge) / dot(edge, edge), 0.0, 1.0) * edge;
  return dot(apart, apart);
}

/// Of cells that are equally near, the one with the nearest centre wins. For that the point is moved a
/// little, in a direction that no symmetry of a mesh has.
KINEMA_HOST_DEVICE double scoreOf(double distance, const Vec3d& fromCentre) {
  return distance + 1e-9 * lengthOf(fromCentre + Vec3d{8.1e-3, 4.7e-3, 2.9e-3});
}

/// Calls `tryLeaf(item)` for the leaves within `reach` of the place, the nearer ones first. It returns the
/// best score so far, beyond which no leaf need be tried.
template <class TryLeaf>
KINEMA_HOST_DEVICE void searchLeaves(const BvhView& tree, const Vec3d& place, double reach,
                                     const TryLeaf& tryLeaf) {
  if (tree.count == 0 || !(largestMagnitude(place) < farthestPlace)) return;
  // The further child waits. Where there is no room for it, the search follows the skip links instead.
  constexpr int mostWaiting = 32;
  std::int32_t waiting[mostWaiting];
  int waitingCount = 0;
  std::int32_t index = rootNode(tree.count);
  std::int32_t stop = tree.node(index).skip;
  while (reach >= 0 && (index != stop || waitingCount > 0)) {
    if (index == stop) {
      index = waiting[--waitingCount];
      stop = tree.node(index).skip;
    }
    const BvhNode node = tree.node(index);
    const bool isNear = squaredDistanceTo(node.box(), place) <= reach * reach;
    if (isNear && isLeafNode(index)) reach = smaller(reach, tryLeaf(node.child));
    if (!isNear || isLeafNode(index)) {
      index = node.skip;
      continue;
    }
    index = node.child;
    if (node.skip != stop || waitingCount == mostWaiting) continue;
    const BvhNode left = tree.node(index);
    const bool isLeftNearer =
        squaredDistanceTo(left.box(), place) <= squaredDistanceTo(tree.node(left.skip).box(), place);
    waiting[waitingCount++] = isLeftNearer ? left.skip : index;
    index = isLeftNearer ? index : left.skip;
    stop = isLeftNearer ? left.skip : stop;
  }
}

}  // namespace kinema
