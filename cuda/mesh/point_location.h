// Finds the simplex that holds a point, with the BVH. Moving particles walk from neighbour to neighbour, and
// need this only at seams.
#pragma once

#include "mesh/simplex_mesh.h"

namespace kinema {

template <class Real>
struct Location {
  std::int32_t simplex = -1;  ///< -1 if there is none
  Vec3<Real> offset{};
  Real distance = infinity<Real>;  ///< from the point to the simplex, roughly
};

/// How far outside a simplex a point may be.
template <class Real>
struct Reach {
  Real inSizes;
  Real length;
  Real offSurface;  ///< further, along the normal of a curved surface
};

/// Slack for a seed, in sizes of its simplex. The points of a smooth surface are well off its triangles.
template <class Real>
KINEMA_HOST_DEVICE Reach<Real> reachOfSeeds(const SimplexMesh<Real>& mesh) {
  return {mesh.isCurved() ? Real(0.25) : Real(1e-4), mesh.rounding + mesh.sag, 0};
}

template <class Real>
KINEMA_HOST_DEVICE Vec3<Real> offsetFrom(const Simplex<Real>& shape, const Vec3d& place) {
  return (place - shape.origin.template as<double>()).template as<Real>();
}

/// What lies across the face that coordinates are furthest beyond. It has no branch, on which the threads of
/// a warp would part.
template <class Real>
KINEMA_HOST_DEVICE std::int32_t neighbourToward(const SimplexLinks& links, const Vec4<Real>& coordinates) {
  const Vec4<std::int32_t> beside = links.neighbours;
  const std::int32_t first = choose(coordinates.x <= coordinates.y, beside.x, beside.y);
  const std::int32_t second = choose(coordinates.z <= coordinates.w, beside.z, beside.w);
  return choose(smaller(coordinates.x, coordinates.y) <= smaller(coordinates.z, coordinates.w), first,
                second);
}

/// Walks toward the point from a simplex near it, which is quicker than testing each one.
template <class Real>
KINEMA_HOST_DEVICE Location<Real> walkTo(const SimplexMesh<Real>& mesh, const Vec3d& place,
                                         std::int32_t from) {
  constexpr int mostHops = 32;
  for (int hop = 0; hop < mostHops && from >= 0; ++hop) {
    const SimplexLinks links = mesh.simplices[from];
    if (!links.hasVolume()) break;
    const Simplex<Real> shape = mesh.shapeOf(links);
    const Vec3<Real> offset = offsetFrom(shape, place);
    const Vec4<Real> coordinates = shape.coordinatesAt(offset);
    if (coordinates.least() >= 0) return {from, offset, 0};
    from = neighbourToward(links, coordinates);
  }
  return {};
}

template <class Real>
KINEMA_HOST_DEVICE Location<Real> locateIn(const SimplexMesh<Real>& mesh, std::int32_t simplex,
                                           const Vec3d& place, const Reach<Real>& reach) {
  const SimplexLinks links = mesh.simplices[simplex];
  if (!links.hasVolume()) return {};
  const Simplex<Real> shape = mesh.shapeOf(links);
  const Vec3<Real> offset = offsetFrom(shape, place);
  const Real allowed = reach.inSizes * shape.size() + reach.length;
  // The planes of a sharp corner's faces stay close far beyond it, so the box counts too. It is the cheaper
  // test.
  KINEMA_UNROLL
  for (int a = 0; a < 3; ++a) {
    if (mesh.isSurface()) break;
    const Vec3<Real> ends{shape.edges[0][a], shape.edges[1][a], shape.edges[2][a]};
    if (offset[a] > larger(larger(ends.x, ends.y), larger<Real>(ends.z, 0)) + allowed ||
        offset[a] < smaller(smaller(ends.x, ends.y), smaller<Real>(ends.z, 0)) - allowed)
      return {};
  }
  const Vec4<Real> coordinates = shape.coordinatesAt(offset);
  Real outside = 0;
  KINEMA_UNROLL
  for (int n = 0; n < 4; ++n) {
    if (coordinates[n] < 0) outside = larger(outside, -coordinates[n] / lengthOf(shape.gradient(n)));
  }
  if (!(outside <= allowed)) return {};
  if (mesh.isSurface()) {
    const Vec3<Real> nearest = shape.offsetAt(clampedInside(coordinates));
    const Real distance = outside > 0 || mesh.isCurved() ? lengthOf(offset - nearest) : 0;
    return distance <= 2 * allowed + reach.offSurface ? Location<Real>{simplex, nearest, distance}
                                                      : Location<Real>();
  }
  return {simplex, offset, outside};
}

/// Calls `visit(box, first simplex)` until it returns false. The boxes already allow for the reach of seeds.
template <class Real, class Visit>
KINEMA_HOST_DEVICE void forEachLeafIn(const SimplexMesh<Real>& mesh, const BoundingBox& near,
                                      const Visit& visit) {
  const BvhView tree = mesh.tree;
  for (std::int32_t index = rootNode(tree.count), stop = tree.node(index).skip; index != stop;) {
    const BvhNode node = tree.node(index);
    const bool holds = overlap(node.box(), near);
    if (holds && isLeafNode(index) && !visit(node.box(), node.child * simplicesPerLeaf)) return;
    index = holds && !isLeafNode(index) ? node.child : node.skip;
  }
}

/// The nearest simplex within reach, other than `excluded`. On a flat mesh the point is first moved into its
/// plane.
template <class Real>
KINEMA_OUT_OF_LINE Location<Real> locate(const SimplexMesh<Real>& mesh, Vec3d place, Reach<Real> reach,
                                         std::int32_t excluded) {
  Location<Real> best;
  if (mesh.count == 0 || !(largestMagnitude(place) < 1e30) || isNan(place.x + place.y + place.z)) return best;
  if (mesh.flatAxis >= 0) {
    const Vec3d inPlane = mesh.placeOf(0, {});
    place = {mesh.flatAxis == 0 ? inPlane.x : place.x, mesh.flatAxis == 1 ? inPlane.y : place.y,
             mesh.flatAxis == 2 ? inPlane.z : place.z};
  }
  const BoundingBox near{place.as<float>(), place.as<float>()};
  // Morton order leaves a few long boxes, whose simplices are far from most points in them.
  if (!mesh.isCurved() && excluded < 0) {
    std::int32_t nearest = -1;
    float least = infinity<float>;
    forEachLeafIn(mesh, near, [&](const BoundingBox& box, std::int32_t first) {
      const float side = largestMagnitude(box.high - box.low);
      nearest = side < least ? first : nearest;
      least = smaller(least, side);
      return true;
    });
    if (nearest < 0) return best;
    best = walkTo(mesh, place, nearest);
    if (best.simplex >= 0) return best;
  }
  forEachLeafIn(mesh, near, [&](const BoundingBox&, std::int32_t first) {
    for (std::int32_t s = first; s < smaller(first + simplicesPerLeaf, mesh.count) && best.distance > 0;
         ++s) {
      const Location<Real> found = locateIn(mesh, s, place, reach);
      if (found.distance < best.distance && s != excluded) best = found;
    }
    return best.distance > 0;
  });
  return best;
}

/// How far beyond a face to look for a cell that touches it.
template <class Real>
KINEMA_HOST_DEVICE Real touchingGap(const SimplexMesh<Real>& mesh, const Simplex<Real>& shape) {
  return larger(Real(1e-4) * shape.size(), 2 * mesh.rounding);
}

/// The same across the gap that two blocks may leave where their shared boundary is curved.
template <class Real>
KINEMA_HOST_DEVICE Real widestGap(const SimplexMesh<Real>& mesh, const Simplex<Real>& shape) {
  return larger(touchingGap(mesh, shape), shape.size() / 4);
}

/// The simplex that holds the point `gap` beyond `place`, which is on a face of `from`.
template <class Real>
KINEMA_HOST_DEVICE Location<Real> locateBeyond(const SimplexMesh<Real>& mesh, std::int32_t from,
                                               const Vec3d& place, const Vec3<Real>& direction, Real gap) {
  return locate(mesh, place + (gap * direction).template as<double>(),
                mesh.isCurved() ? Reach<Real>{0, gap / 16, 2 * gap} : Reach<Real>{Real(1e-6), 0, 0}, from);
}

}  // namespace kinema
