// The pass that measures a mesh's cells, in the input's units; on a sphere, in metres.
#pragma once

#include "mesh/chart.h"
#include "mesh/simplex_mesh.h"

namespace kinema {

/// The solid angle of a triangle, seen from the origin (Van Oosterom and Strackee). It is positive if the
/// corners run clockwise from there.
KINEMA_HOST_DEVICE double solidAngleOf(const Vec3d& a, const Vec3d& b, const Vec3d& c) {
  const Vec3d lengths{lengthOf(a), lengthOf(b), lengthOf(c)};
  return 2 *
         std::atan2(dot(a, cross(b - a, c - a)), lengths.x * lengths.y * lengths.z + dot(a, b) * lengths.z +
                                                     dot(a, c) * lengths.y + dot(b, c) * lengths.x);
}

/// Runs over the simplices. The first of each cell measures the cell.
struct MeasureCells {
  SimplexMesh<double> mesh;
  MeshChart chart;
  std::int32_t ownCells;
  double* sizes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t first) const {
    const std::int32_t cell = mesh.cellOf[first];
    if (cell >= ownCells || (first > 0 && mesh.cellOf[first - 1] == cell)) return;
    std::int64_t end = first;
    Vec3d normal{};
    for (; end < mesh.count && mesh.cellOf[end] == cell; ++end) normal += normalOf(end);
    double size = 0;
    for (std::int64_t s = first; s < end; ++s) {
      // The fan of a concave polygon may fold back over itself.
      const bool isFolded = mesh.isSurface() && dot(normalOf(s), normal) < 0;
      size += (isFolded ? -1 : 1) * sizeOf(mesh.shapeOf(mesh.simplices[s]));
    }
    sizes[cell] = std::fabs(size);
  }

  KINEMA_HOST_DEVICE Vec3d normalOf(std::int64_t simplex) const {
    const Simplex<double> shape = mesh.shapeOf(mesh.simplices[simplex]);
    return cross(shape.edges[0], shape.edges[1]);
  }

  KINEMA_HOST_DEVICE double sizeOf(const Simplex<double>& shape) const {
    const double unit = 1 / chart.scale;
    if (!chart.isSpherical)
      return shape.measure(mesh.isSurface()) * unit * unit * (mesh.isSurface() ? 1 : unit);
    const Vec3d a = unit * shape.origin + chart.origin;
    const Vec3d b = a + unit * shape.edges[0];
    const Vec3d c = a + unit * shape.edges[1];
    if (mesh.isSurface()) return earthRadius * earthRadius * std::fabs(solidAngleOf(a, b, c));
    // By the divergence theorem, a volume is the sum of its faces' areas on the map times their heights.
    const Vec3d d = a + unit * shape.edges[2];
    const auto term = [base = lengthOf(a)](const Vec3d& p, const Vec3d& q, const Vec3d& r) {
      return solidAngleOf(p, q, r) * ((lengthOf(p) + lengthOf(q) + lengthOf(r)) / 3 - base);
    };
    return earthRadius * earthRadius * chart.depthOfCentre *
           std::fabs(term(b, c, d) + term(a, d, c) + term(a, b, d) + term(a, c, b));
  }
};

}  // namespace kinema
