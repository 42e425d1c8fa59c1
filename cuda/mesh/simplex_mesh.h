// A prepared mesh as plain data: tetrahedra or triangles, each of which knows its neighbours.
#pragma once

#include "mesh/simplex.h"
#include "spatial/bvh_nodes.h"

namespace kinema {

/// So that four times a simplex's index, plus a face, fits an int.
inline constexpr std::int32_t mostSimplices = (1 << 29) - 1;
/// Consecutive simplices that share a leaf of the BVH.
inline constexpr int simplicesPerLeaf = 8;

/// One 32-byte sector. A triangle repeats node 0 as node 3.
struct alignas(32) SimplexLinks {
  /// Stands for a neighbour that is not found yet, and for all those of a simplex with no volume.
  static constexpr std::int32_t none = std::numeric_limits<std::int32_t>::min();

  Vec4<std::int32_t> nodes;
  Vec4<std::int32_t> neighbours;  ///< across each face: a simplex, or else -1 - the index of a BoundaryFace

  KINEMA_HOST_DEVICE bool hasVolume() const { return neighbours.x != none; }
  KINEMA_HOST_DEVICE void link(int face, std::int32_t to) {
    (face == 0 ? neighbours.x : face == 1 ? neighbours.y : face == 2 ? neighbours.z : neighbours.w) = to;
  }
};

/// A face with no matching face on its other side.
struct BoundaryFace {
  std::int32_t simplex;
  float bend;          ///< the sine of the widest turn to a face beside it, sharp edges apart
  std::int32_t patch;  ///< -1 if none lies on it
  std::int8_t corner;  ///< the one that it is opposite
  std::int8_t side;    ///< 0 to 5 if it lies in the plane XMin to ZMax of the bounds, else -1
  bool isSeam;         ///< whether other cells touch it all the same
  bool isExposed;      ///< true only if no cell is straight beyond it, within widestGap
};

template <class Real>
struct SimplexMesh {
  const Vec4<Real>* nodes;  ///< the cells' vertices, and then the centres of faces and cells
  const SimplexLinks* simplices;
  const std::int32_t* cellOf;  ///< each simplex's index in the CellList
  const BoundaryFace* faces;
  BvhView tree;
  std::int32_t count;
  std::int32_t vertexCount;
  int dimension;
  int flatAxis;   ///< see CellSurvey
  Real rounding;  ///< how far the points may have moved when they were stored
  Real sag;       ///< how far a sphere bulges over a cell's flat face

  KINEMA_HOST_DEVICE bool isSurface() const { return dimension == 2; }
  KINEMA_HOST_DEVICE bool isCurved() const { return dimension == 2 && flatAxis < 0; }

  KINEMA_HOST_DEVICE Simplex<Real> shapeOf(const SimplexLinks& links, bool isTriangle) const {
    const Vec4<Real> corners[4] = {nodes[links.nodes.x], nodes[links.nodes.y], nodes[links.nodes.z],
                                   nodes[links.nodes.w]};
    return Simplex<Real>::of(corners[0].xyz(), corners[1].xyz(), corners[2].xyz(), corners[3].xyz(),
                             isTriangle);
  }
  KINEMA_HOST_DEVICE Simplex<Real> shapeOf(const SimplexLinks& links) const {
    return shapeOf(links, isSurface());
  }

  KINEMA_HOST_DEVICE Vec3d placeOf(std::int32_t simplex, const Vec3<Real>& offset) const {
    return nodes[simplices[simplex].nodes.x].xyz().template as<double>() + offset.template as<double>();
  }

  /// The mean of the corners of a simplex, without `omitted` if that is one of them.
  template <class Value>
  KINEMA_HOST_DEVICE Value meanOver(const SimplexLinks& links, const Value* values, int omitted = -1) const {
    Value sum{};
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      if (n <= dimension && n != omitted) sum = sum + values[links.nodes[n]];
    }
    return Real(1) / Real(omitted < 0 ? dimension + 1 : dimension) * sum;
  }

  /// The offset of a face's centre.
  KINEMA_HOST_DEVICE Vec3<Real> centreOfFace(const Simplex<Real>& shape, int face) const {
    return Real(1) / Real(dimension) *
           (shape.edges[0] + shape.edges[1] + shape.edges[2] - shape.corner(face));
  }
};

/// A box of floats that holds the points, with a margin all round.
template <class Real>
KINEMA_HOST_DEVICE BoundingBox boxAround(const Vec3<Real>& low, const Vec3<Real>& high, Real margin) {
  const Real reach = margin + Real(2e-7) * larger(largestMagnitude(low), largestMagnitude(high));
  const Vec3<Real> all{reach, reach, reach};
  return {(low - all).template as<float>(), (high + all).template as<float>()};
}

}  // namespace kinema
