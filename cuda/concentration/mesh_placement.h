// The passes that find the cell of a mesh that holds a point, or is nearest to it.
//
// Most points lie well inside one simplex, and a walk finds it. The rest are on a face, or off the mesh. For
// those, every simplex nearby gets a score, so that the choice does not depend on where a search begins.
#pragma once

#include "concentration/bins.h"
#include "core/warp_lanes.h"
#include "mesh/chart.h"
#include "mesh/point_location.h"
#include "spatial/morton.h"

namespace kinema {

/// Takes a point into a mesh's coordinates.
struct MeshProjection {
  MeshChart chart;
  int flatAxis;
  double level;  ///< of a flat mesh along that axis

  /// `height` is how far the point was moved to bring it into a flat mesh's plane.
  KINEMA_HOST_DEVICE Vec3d placeOf(const Vec3d& point, double& height) const {
    const Vec3d place = chart.toMesh(point);
    const Vec3d inPlane{flatAxis == 0 ? level : place.x, flatAxis == 1 ? level : place.y,
                        flatAxis == 2 ? level : place.z};
    height = flatAxis < 0 ? 0 : largestMagnitude(place - inPlane);
    return inPlane;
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

struct KeyPlaces {
  static constexpr int axisBits = 13;

  MeshProjection projection;
  Vec3d low, high;  ///< of the mesh
  PointBounds bounds;
  const Vec3d* points;
  std::uint64_t* keys;
  std::int32_t* order;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    double height = 0;
    const Vec3d place = projection.placeOf(points[item], height);
    const Vec3d within{clampTo(place.x, low.x, high.x), clampTo(place.y, low.y, high.y),
                       clampTo(place.z, low.z, high.z)};
    keys[item] = bounds.mortonKey(within, axisBits);
    order[item] = std::int32_t(item);
  }
};

/// What the two passes below share.
struct MeshSearch {
  /// The score of a point that is well inside a simplex. No other is negative.
  static constexpr double insideScore = -1;

  SimplexMesh<double> mesh;
  MeshProjection projection;
  const std::int32_t* sources;  ///< the number that each of this rank's own cells counts under
  std::int32_t ownCells;
  const Vec3d* points;
  const std::int32_t* order;  ///< of the points, by Morton key
  std::int64_t count;
  Placement* placements;

  KINEMA_HOST_DEVICE bool isWellInside(const Simplex<double>& shape, const Vec3<double>& offset) const {
    const Vec4<double> at = shape.coordinatesAt(offset);
    return !mesh.isCurved() &&
           smaller(smaller(at.x, at.y), smaller(at.z, mesh.isSurface() ? 1 : at.w)) > 1e-6;
  }
};

/// Each item is a run of points in Morton order. It walks from each to the next, which is several times
/// quicker than a search of the tree for each.
struct WalkToPlaces : MeshSearch {
  static constexpr int pointsPerRun = 16;

  std::uint8_t* isPlaced;  ///< in the same order

  KINEMA_HOST_DEVICE void operator()(std::int64_t run) const {
    const WarpLanes lanes;
    std::int32_t from = -1;
    for (std::int64_t n = run * pointsPerRun; n < smaller((run + 1) * pointsPerRun, count); ++n) {
      const std::int32_t item = order[n];
      double height = 0;
      const Vec3d place = projection.placeOf(points[item], height);
      Location<double> found = walkTo(mesh, place, largestMagnitude(place) < farthestPlace ? from : -1);
      if (found.simplex < 0) found = locate(mesh, place, Reach<double>{0, 0, 0}, -1);
      bool isInside = false;
      if (found.simplex >= 0) {
        from = found.simplex;
        const Simplex<double> shape = mesh.shapeOf(mesh.simplices[from]);
        const std::int32_t cell = mesh.cellOf[from];
        isInside = cell < ownCells && isWellInside(shape, found.offset);
        if (isInside)
          placements[item] = {insideScore, sources[cell], float(height > 0 ? height / shape.size() : 0)};
      }
      isPlaced[n] = isInside ? 1 : 0;
    }
    lanes.rejoin();
  }
};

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

KINEMA_HOST_DEVICE double distanceToTriangle(const Simplex<double>& shape, const Vec3d& offset) {
  if (shape.coordinatesAt(offset).least() >= 0) return std::fabs(dot(offset, shape.normal()));
  const double toTwo =
      smaller(squaredDistanceToEdge(shape.edges[0], offset), squaredDistanceToEdge(shape.edges[1], offset));
  return std::sqrt(
      smaller(toTwo, squaredDistanceToEdge(shape.edges[1] - shape.edges[0], offset - shape.edges[0])));
}

/// Places each point that the walk did not.
struct SearchForPlaces : MeshSearch {
  const std::uint8_t* isPlaced;  ///< null if there was no walk
  bool takesNearest;
  double roundOff;

  struct Query {
    Vec3d place;
    double height;
    double rounding;
    Placement best;
  };

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const WarpLanes lanes;
    if (isPlaced == nullptr || isPlaced[n] == 0) placements[order[n]] = placementOf(points[order[n]]);
    lanes.rejoin();
  }

  KINEMA_HOST_DEVICE Placement placementOf(const Vec3d& point) const {
    Query query{};
    query.place = projection.placeOf(point, query.height);
    query.rounding = projection.roundingOf(point, roundOff);
    if (mesh.count == 0 || !(largestMagnitude(query.place) < farthestPlace)) return {};
    // The walk goes from left to right, so it needs a near simplex from the start to skip most of the tree.
    if (takesNearest) tryLeaf(nearbyLeaf(query.place), query);
    walkBvh(mesh.tree, [&](const BvhNode& node, const LeafRange& leaves) {
      const double reach = takesNearest ? query.best.score : query.rounding;
      if (query.best.score < 0 || squaredDistanceTo(node.box(), query.place) > reach * reach) return false;
      if (leaves.end - leaves.first == 1) tryLeaf(node.child, query);
      return true;
    });
    return query.best;
  }

  KINEMA_HOST_DEVICE std::int32_t nearbyLeaf(const Vec3d& place) const {
    // Boxes overlap, so their centres decide between those that hold the place.
    const auto remoteness = [&](std::int32_t index) {
      const BoundingBox box = mesh.tree.node(index).box();
      const Vec3d apart = centreOf(box) - place;
      return squaredDistanceTo(box, place) + 1e-3 * dot(apart, apart);
    };
    std::int32_t index = rootNode(mesh.tree.count);
    while (!isLeafNode(index)) {
      const std::int32_t left = mesh.tree.node(index).child;
      const std::int32_t right = mesh.tree.node(left).skip;
      index = remoteness(left) <= remoteness(right) ? left : right;
    }
    return mesh.tree.node(index).child;
  }

  KINEMA_HOST_DEVICE void tryLeaf(std::int32_t leaf, Query& query) const {
    const std::int32_t first = leaf * simplicesPerLeaf;
    for (std::int32_t s = first; s < smaller(first + simplicesPerLeaf, mesh.count); ++s) {
      const SimplexLinks links = mesh.simplices[s];
      if (mesh.cellOf[s] >= ownCells || !links.hasVolume()) continue;
      const Simplex<double> shape = mesh.shapeOf(links);
      const Vec3d offset = offsetFrom(shape, query.place);
      const Reach<double> reach{faceSlack, mesh.rounding + mesh.sag + query.rounding, 0};
      const double distance =
          takesNearest ? distanceToTriangle(shape, offset) : locateIn(mesh, s, query.place, reach).distance;
      if (!(distance < query.best.score)) continue;
      const double score = isWellInside(shape, offset) ? insideScore : distance + tieBreakOf(shape, offset);
      if (score >= query.best.score) continue;
      const double gap = takesNearest ? std::hypot(distance, query.height) / shape.size() : 0;
      query.best = {score, sources[mesh.cellOf[s]], float(gap)};
    }
  }

  /// Of simplices that are equally near, the one with the nearest centre wins. The point is first moved a
  /// little, in a direction that no symmetry of a mesh has.
  KINEMA_HOST_DEVICE double tieBreakOf(const Simplex<double>& shape, const Vec3d& offset) const {
    const Vec3d centre = 1.0 / (mesh.dimension + 1) * (shape.edges[0] + shape.edges[1] + shape.edges[2]);
    return 1e-9 * lengthOf(offset + Vec3d{8.1e-3, 4.7e-3, 2.9e-3} - centre);
  }
};

}  // namespace kinema
