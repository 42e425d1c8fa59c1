// The passes that find the cell of a mesh that holds a point, or is nearest to it.
//
// Most points lie well inside one simplex, and a walk finds it. The rest are on a face, or off the mesh. For
// those, every simplex nearby gets a score, so that the choice does not depend on where a search begins.
#pragma once

#include "concentration/nearest.h"
#include "core/warp_lanes.h"
#include "mesh/cell_list.h"
#include "mesh/point_location.h"
#include "spatial/morton.h"

namespace kinema {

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
  bool takesNearest;
  const Vec3d* points;
  const std::int32_t* order;  ///< of the points, by Morton key
  std::int64_t count;
  CellPlacement* placements;

  KINEMA_HOST_DEVICE float gapTo(const Simplex<double>& shape, double distance) const {
    return takesNearest ? projection.gapOf(distance, shape.size()) : 0;
  }

  KINEMA_HOST_DEVICE bool isWellInside(const Simplex<double>& shape, const Vec3<double>& offset) const {
    const Vec4<double> at = shape.coordinatesAt(offset);
    return !mesh.isCurved() &&
           smaller(smaller(at.x, at.y), smaller(at.z, mesh.isSurface() ? 1 : at.w)) > 1e-6;
  }
};

/// Each item is a run of points in Morton order. It walks from each to the next, so that only the first
/// needs a search of the tree.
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
        if (isInside) placements[item] = {insideScore, sources[cell], gapTo(shape, height)};
      }
      isPlaced[n] = isInside ? 1 : 0;
    }
    lanes.rejoin();
  }
};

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
  double roundOff;

  struct Query {
    Vec3d place;
    double height;
    double rounding;
    CellPlacement best;
  };

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const WarpLanes lanes;
    if (isPlaced == nullptr || isPlaced[n] == 0) placements[order[n]] = placementOf(points[order[n]]);
    lanes.rejoin();
  }

  KINEMA_HOST_DEVICE CellPlacement placementOf(const Vec3d& point) const {
    Query query{};
    query.place = projection.placeOf(point, query.height);
    query.rounding = projection.roundingOf(point, roundOff);
    searchLeaves(mesh.tree, query.place, takesNearest ? infinity<double> : query.rounding,
                 [&](std::int32_t leaf) {
                   tryLeaf(leaf, query);
                   return query.best.score;
                 });
    return query.best;
  }

  KINEMA_HOST_DEVICE void tryLeaf(std::int32_t leaf, Query& query) const {
    const std::int32_t first = leaf * simplicesPerLeaf;
    for (std::int32_t s = first; s < smaller(first + simplicesPerLeaf, mesh.count); ++s) {
      const SimplexLinks links = mesh.simplices[s];
      if (mesh.cellOf[s] >= ownCells || !links.hasVolume()) continue;
      Bounds box;
      KINEMA_UNROLL
      for (int n = 0; n < 4; ++n) box.add(mesh.nodes[links.nodes[n]].xyz());
      if (takesNearest && squaredDistanceTo(box, query.place) > query.best.score * query.best.score) continue;
      const Simplex<double> shape = mesh.shapeOf(links);
      const Vec3d offset = offsetFrom(shape, query.place);
      const Reach<double> reach{faceSlack, mesh.rounding + mesh.sag + query.rounding, 0};
      const double distance =
          takesNearest ? distanceToTriangle(shape, offset) : locateIn(mesh, s, query.place, reach).distance;
      if (!(distance < query.best.score)) continue;
      const Vec3d centre = 1.0 / (mesh.dimension + 1) * (shape.edges[0] + shape.edges[1] + shape.edges[2]);
      const double score = isWellInside(shape, offset) ? insideScore : scoreOf(distance, offset - centre);
      if (score >= query.best.score) continue;
      query.best = {score, sources[mesh.cellOf[s]], gapTo(shape, std::hypot(distance, query.height))};
    }
  }
};

}  // namespace kinema
