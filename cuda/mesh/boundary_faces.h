// The passes that fill in what is known of each BoundaryFace.
#pragma once

#include "mesh/cell_list.h"
#include "mesh/chart.h"
#include "mesh/incidence.h"
#include "mesh/point_location.h"

namespace kinema {

/// Finds the faces in a plane of the bounds, and those that other cells touch.
template <class Real>
struct PlaceFaces {
  SimplexMesh<Real> mesh;
  Bounds bounds;  ///< on a sphere, in degrees
  MeshChart chart;
  std::int64_t vertexCount;
  BoundaryFace* faces;
  Vec3<Real>* normals;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    BoundaryFace& face = faces[index];
    const Simplex<Real> shape = mesh.shapeOf(mesh.simplices[face.simplex]);
    const Vec3<Real> outward = normals[index] = shape.outward(face.corner);
    const Vec3<Real> centre = mesh.centreOfFace(shape, face.corner);
    const Real gap = touchingGap(mesh, shape);
    const Vec3d place = mesh.placeOf(face.simplex, centre);
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (chart.isSpherical || std::fabs(outward[a]) < Real(0.999)) continue;
      const double beyond = outward[a] > 0 ? bounds.high[a] - place[a] : place[a] - bounds.low[a];
      if (beyond <= gap) face.side = std::int8_t(2 * a + (outward[a] > 0 ? 1 : 0));
    }
    // Tries the centre, and then a point toward each corner.
    for (int n = -1; n <= mesh.dimension && face.side < 0 && !face.isSeam; ++n) {
      if (n == face.corner) continue;
      const Vec3<Real> aside = n < 0 ? Vec3<Real>{} : Real(0.7) * (shape.corner(n) - centre);
      face.isSeam =
          locateBeyond(mesh, face.simplex, place + aside.template as<double>(), outward, gap).simplex >= 0;
    }
    if (face.side < 0 && !face.isSeam) face.isSeam = touchesAtVertices(face, shape, centre);
    for (int side = 0; side < 6 && chart.isSpherical && !face.isSeam; ++side) {
      if (liesOnSideOfSphere(face, shape, place, side)) face.side = std::int8_t(side);
    }
  }

  /// Whether the face is on the first or the last meridian, parallel or level.
  KINEMA_HOST_DEVICE bool liesOnSideOfSphere(const BoundaryFace& face, const Simplex<Real>& shape,
                                             const Vec3d& centre, int side) const {
    const Vec3d axis{double(side / 2 == 0), double(side / 2 == 1), double(side / 2 == 2)};
    const Vec3d outward = (side % 2 == 0 ? -1.0 : 1.0) * unitVector(chart.vectorToMesh(centre, axis));
    if (!(dot(outward, shape.outward(face.corner).template as<double>()) > 0.9)) return false;
    for (int n = 0; n <= mesh.dimension; ++n) {
      if (n == face.corner || mesh.simplices[face.simplex].nodes[n] >= vertexCount) continue;
      const Vec3d place = mesh.placeOf(face.simplex, shape.corner(n));
      const Vec3d point = chart.toInput(place);
      const Vec3d onSide = point + dot((side % 2 == 0 ? bounds.low : bounds.high) - point, axis) * axis;
      if (lengthOf(chart.toMesh(onSide) - place) > 4 * touchingGap(mesh, shape)) return false;
    }
    return true;
  }

  /// Two blocks may split a warped face differently, which leaves a gap that closes at each vertex.
  KINEMA_HOST_DEVICE bool touchesAtVertices(const BoundaryFace& face, const Simplex<Real>& shape,
                                            const Vec3<Real>& centre) const {
    constexpr Real widestOpening = Real(0.4);
    for (int n = 0; n < 4 && !mesh.isSurface(); ++n) {
      if (n == face.corner || mesh.simplices[face.simplex].nodes[n] >= vertexCount) continue;
      const Vec3<Real> inward = Real(0.02) * (centre - shape.corner(n));
      const Vec3d place = mesh.placeOf(face.simplex, shape.corner(n) + inward);
      const Real gap = widestOpening * lengthOf(inward);
      if (locateBeyond(mesh, face.simplex, place, shape.outward(face.corner), gap).simplex < 0) return false;
    }
    return !mesh.isSurface();
  }
};

/// Spares a particle that leaves by a face the search for a cell beyond it. Such a cell would either touch
/// the face, or lie behind a part of the boundary that rises steeply over it and is turned toward it.
template <class Real>
struct FindExposedFaces {
  SimplexMesh<Real> mesh;
  const Vec3<Real>* normals;
  BoundaryFace* faces;

  KINEMA_HOST_DEVICE Vec3<Real> firstNodeOf(const SimplexLinks& links, int face) const {
    return mesh.nodes[face == 0 ? links.nodes.y : links.nodes.x].xyz();
  }

  /// Of the highest node of a face, over a plane. It is at least 0.
  KINEMA_HOST_DEVICE Real heightOver(const Vec3<Real>& origin, const Vec3<Real>& normal,
                                     const SimplexLinks& links, int face) const {
    Real height = 0;
    for (int n = 0; n <= mesh.dimension; ++n) {
      if (n != face) height = larger(height, dot(mesh.nodes[links.nodes[n]].xyz() - origin, normal));
    }
    return height;
  }

  KINEMA_HOST_DEVICE BoundingBox boxOf(const SimplexLinks& links, int face, Real margin) const {
    Vec3<Real> low = firstNodeOf(links, face);
    Vec3<Real> high = low;
    for (int n = 0; n <= mesh.dimension; ++n) {
      if (n == face) continue;
      const Vec4<Real> node = mesh.nodes[links.nodes[n]];
      low = {smaller(low.x, node.x), smaller(low.y, node.y), smaller(low.z, node.z)};
      high = {larger(high.x, node.x), larger(high.y, node.y), larger(high.z, node.z)};
    }
    return boxAround(low, high, margin);
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    // A boundary that slopes less than this stays under any move that leaves the face at over 30 degrees.
    constexpr Real gentleCosine = Real(0.9);
    constexpr int mostLeaves = 512;
    BoundaryFace& face = faces[index];
    if (face.isSeam || face.side >= 0 || mesh.isCurved()) return;
    const SimplexLinks own = mesh.simplices[face.simplex];
    const Simplex<Real> shape = mesh.shapeOf(own);
    const BoundingBox near = boxOf(own, face.corner, widestGap(mesh, shape));
    const Vec3<Real> outward = normals[index];
    const Real lowest = touchingGap(mesh, shape) / 2;
    const auto hides = [&](const SimplexLinks& links, int other) {
      if (links.neighbours[other] >= 0) return false;
      const Vec3<Real> theirs = normals[-1 - links.neighbours[other]];
      return dot(theirs, outward) <= gentleCosine && overlap(boxOf(links, other, 0), near) &&
             heightOver(firstNodeOf(own, face.corner), outward, links, other) > lowest &&
             heightOver(firstNodeOf(links, other), theirs, own, face.corner) > lowest;
    };
    int leaves = 0;
    bool isExposed = true;
    forEachLeafIn(mesh, near, [&](const BoundingBox&, std::int32_t first) {
      isExposed = ++leaves <= mostLeaves;
      for (std::int32_t s = first; s < smaller(first + simplicesPerLeaf, mesh.count); ++s) {
        const SimplexLinks links = mesh.simplices[s];
        for (int n = 0; n <= mesh.dimension && links.hasVolume(); ++n)
          isExposed = isExposed && !hides(links, n);
      }
      return isExposed;
    });
    face.isExposed = isExposed;
  }
};

struct NodesOfFace {
  const SimplexLinks* simplices;
  const BoundaryFace* faces;
  int dimension;

  template <class Visit>
  KINEMA_HOST_DEVICE void operator()(std::int64_t index, const Visit& visit) const {
    const BoundaryFace& face = faces[index];
    for (int n = 0; n <= dimension && !face.isSeam; ++n) {
      if (n != face.corner) visit(simplices[face.simplex].nodes[n]);
    }
  }
};

template <class Real>
struct MeasureBends {
  NodesOfFace nodesOf;
  IncidenceView facesAt;
  const Vec3<Real>* normals;
  BoundaryFace* faces;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    constexpr Real sharpCosine = Real(0.75);
    constexpr std::uint32_t mostLooked = 64;
    Real bend = 0;
    nodesOf(index, [&](std::int32_t node) {
      const std::uint32_t first = facesAt.starts[node];
      for (std::uint32_t n = first; n < smaller(facesAt.starts[node + 1], first + mostLooked); ++n) {
        const Vec3<Real> other = normals[facesAt.items[n]];
        if (dot(other, normals[index]) > sharpCosine)
          bend = larger(bend, lengthOf(cross(other, normals[index])));
      }
    });
    faces[index].bend = float(bend);
  }
};

/// Gives each face the nearest patch that its centre lies on. The two need not share points.
template <class Real>
struct NameFaces {
  /// In sizes of a facet, which allows for one that cuts across a curved or warped boundary.
  static constexpr double slack = 0.1;

  SimplexMesh<Real> mesh;
  BvhView tree;
  const PatchFacet* facets;
  const Vec3<Real>* normals;
  BoundaryFace* faces;

  /// Infinite unless the place is over the facet, and the facet is roughly normal to `outward`.
  KINEMA_HOST_DEVICE double distanceTo(const PatchFacet& facet, const Vec3d& place,
                                       const Vec3d& outward) const {
    constexpr double overhang = 1e-3;
    const Vec3d offset = place - facet.corners[0];
    const Vec3d edge = facet.corners[1] - facet.corners[0];
    if (mesh.isSurface()) {
      const double along = dot(offset, edge) / dot(edge, edge);
      const bool isOver =
          along >= -overhang && along <= 1 + overhang && std::fabs(dot(unitVector(edge), outward)) < 0.5;
      const double distance = lengthOf(offset - along * edge);
      return isOver && distance <= slack * lengthOf(edge) ? distance : infinity<double>;
    }
    const auto shape = Simplex<double>::of(facet.corners[0], facet.corners[1], facet.corners[2], {}, true);
    const bool isOver =
        shape.coordinatesAt(offset).least() >= -overhang && std::fabs(dot(shape.normal(), outward)) > 0.85;
    const double distance = std::fabs(dot(shape.normal(), offset));
    return isOver && distance <= slack * shape.size() ? distance : infinity<double>;
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    BoundaryFace& face = faces[index];
    const Vec3d place = mesh.placeOf(
        face.simplex, mesh.centreOfFace(mesh.shapeOf(mesh.simplices[face.simplex]), face.corner));
    double nearest = infinity<double>;
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      if (!overlap(node.box(), {place.as<float>(), place.as<float>()})) return false;
      if (leaves.end - leaves.first > 1) return true;
      const PatchFacet& facet = facets[node.child];
      const double distance = distanceTo(facet, place, normals[index].template as<double>());
      if (distance < nearest || (distance == nearest && facet.patch < face.patch)) {
        nearest = distance;
        face.patch = facet.patch;
      }
      return false;
    });
  }
};

/// The box of each leaf of a mesh's BVH.
template <class Real>
struct BoxLeaves {
  SimplexMesh<Real> mesh;
  BoundingBox* boxes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t leaf) const {
    const Reach<Real> reach = reachOfSeeds(mesh);
    const auto first = std::int32_t(leaf * simplicesPerLeaf);
    Vec3<Real> low = mesh.nodes[mesh.simplices[first].nodes.x].xyz();
    Vec3<Real> high = low;
    for (std::int32_t s = first; s < smaller(first + simplicesPerLeaf, mesh.count); ++s) {
      const Vec4<std::int32_t> nodes = mesh.simplices[s].nodes;
      KINEMA_UNROLL
      for (int n = 0; n < 4; ++n) {
        const Vec4<Real> node = mesh.nodes[nodes[n]];
        low = {smaller(low.x, node.x), smaller(low.y, node.y), smaller(low.z, node.z)};
        high = {larger(high.x, node.x), larger(high.y, node.y), larger(high.z, node.z)};
      }
    }
    boxes[leaf] = boxAround(low, high, reach.inSizes * largestMagnitude(high - low) + reach.length);
  }
};

}  // namespace kinema
