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

KINEMA_HOST_DEVICE double squaredDistanceTo(const BoundingBox& box, const Vec3d& place) {
  const Vec3d below = box.low.as<double>() - place;
  const Vec3d above = place - box.high.as<double>();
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

/// The item of a leaf that is near the place, though maybe not the nearest.
KINEMA_HOST_DEVICE std::int32_t nearbyLeaf(const BvhView& tree, const Vec3d& place) {
  // Boxes overlap, so their centres decide between those that hold the place.
  const auto remoteness = [&](std::int32_t index) {
    const BoundingBox box = tree.node(index).box();
    const Vec3d apart = centreOf(box) - place;
    return squaredDistanceTo(box, place) + 1e-3 * dot(apart, apart);
  };
  std::int32_t index = rootNode(tree.count);
  while (!isLeafNode(index)) {
    const std::int32_t left = tree.node(index).child;
    const std::int32_t right = tree.node(left).skip;
    index = remoteness(left) <= remoteness(right) ? left : right;
  }
  return tree.node(index).child;
}

/// Calls `tryLeaf(item)` for the leaves within `reach` of the place. It returns the best score so far, beyond
/// which no leaf need be tried.
template <class TryLeaf>
KINEMA_HOST_DEVICE void searchLeaves(const BvhView& tree, const Vec3d& place, double reach,
                                     const TryLeaf& tryLeaf) {
  if (tree.count == 0 || !(largestMagnitude(place) < farthestPlace)) return;
  // The walk goes from left to right, so it needs a short reach from the start to skip most of the tree.
  if (!isFinite(reach)) reach = tryLeaf(nearbyLeaf(tree, place));
  walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
    if (reach < 0 || squaredDistanceTo(node.box(), place) > reach * reach) return false;
    if (leaves.end - leaves.first == 1) reach = smaller(reach, tryLeaf(node.child));
    return true;
  });
}

}  // namespace kinema
