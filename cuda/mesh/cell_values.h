// The passes that carry values from cells to their vertices.
#pragma once

#include "mesh/incidence.h"
#include "mesh/simplex_mesh.h"

namespace kinema {

/// Takes a cell's position in Morton order, and visits each of its vertices once.
struct VerticesOfCell {
  const SimplexLinks* simplices;
  const std::uint32_t* firstSimplex;
  std::int32_t vertexCount;
  int dimension;

  template <class Visit>
  KINEMA_HOST_DEVICE void operator()(std::int64_t position, const Visit& visit) const {
    for (std::uint32_t s = firstSimplex[position]; s < firstSimplex[position + 1]; ++s) {
      const Vec4<std::int32_t> nodes = simplices[s].nodes;
      // In a fan, each vertex is node 0 of some simplex.
      for (int n = 0; n <= (nodes.z < vertexCount ? dimension : 0); ++n) {
        bool isNew = nodes[n] < vertexCount;
        for (std::uint32_t earlier = firstSimplex[position]; earlier < s && isNew; ++earlier) {
          const Vec4<std::int32_t> seen = simplices[earlier].nodes;
          isNew = seen.x != nodes[n] && (seen.z >= vertexCount || (seen.y != nodes[n] && seen.z != nodes[n]));
        }
        if (isNew) visit(nodes[n]);
      }
    }
  }
};

/// Weighs the cells round a vertex by a least-squares fit, which is exact for a linear field. It fades to a
/// plain mean along directions in which the cells' centres hardly differ, or where it would magnify noise.
template <class Real>
struct WeighCells {
  SimplexMesh<Real> mesh;
  const std::uint32_t* firstSimplex;
  IncidenceView cellsAt;
  std::int32_t vertexCount;
  Real* weights;

  /// From the vertex to the centre of the nth cell in the lists.
  KINEMA_HOST_DEVICE Vec3d toCentre(std::int64_t vertex, std::uint32_t n) const {
    const Vec4<std::int32_t> nodes = mesh.simplices[firstSimplex[cellsAt.items[n]]].nodes;
    const auto to = [&](std::int32_t node) {
      return (mesh.nodes[node] - mesh.nodes[vertex]).xyz().template as<double>();
    };
    if (const std::int32_t last = nodes[mesh.dimension]; last >= vertexCount) return to(last);
    const Vec3d sum = to(nodes.x) + to(nodes.y) + to(nodes.z);
    return mesh.isSurface() ? 1. / 3 * sum : 0.25 * (sum + to(nodes.w));
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    constexpr double damping = 1e-3;
    constexpr double mostLeverage = 3;
    const std::uint32_t first = cellsAt.starts[vertex];
    const std::uint32_t end = cellsAt.starts[vertex + 1];
    if (first == end) return;
    const double share = 1.0 / (end - first);
    Vec3d mean{};
    for (std::uint32_t n = first; n < end; ++n) mean += share * toCentre(vertex, n);
    Vec3d rows[3] = {};  // of the centres' covariance
    for (std::uint32_t n = first; n < end; ++n) {
      const Vec3d apart = toCentre(vertex, n) - mean;
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) rows[a] += share * apart[a] * apart;
    }
    const double added = damping * (rows[0].x + rows[1].y + rows[2].z);
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) rows[a][a] += added;
    Vec3d slope{};
    if (const double determinant = dot(rows[0], cross(rows[1], rows[2])); determinant > 0) {
      slope = -1 / determinant *
              (mean.x * cross(rows[1], rows[2]) + mean.y * cross(rows[2], rows[0]) +
               mean.z * cross(rows[0], rows[1]));
    }
    double leverage = 0;
    for (std::uint32_t n = first; n < end; ++n)
      leverage += share * std::fabs(dot(slope, toCentre(vertex, n) - mean));
    if (leverage > mostLeverage) slope = mostLeverage / leverage * slope;
    for (std::uint32_t n = first; n < end; ++n)
      weights[n] = Real(share * (1 + dot(slope, toCentre(vertex, n) - mean)));
  }
};

/// The weighted cells round each vertex.
template <class Real>
struct CellWeights {
  IncidenceView cellsAt;
  const Real* weights;
  const std::uint32_t* firstSimplex;
  const std::int32_t* cellOf;

  /// Calls `visit(cell, weight)`, with the cell's index in the CellList.
  template <class Visit>
  KINEMA_HOST_DEVICE void forEachCell(std::int64_t vertex, const Visit& visit) const {
    for (std::uint32_t n = cellsAt.starts[vertex]; n < cellsAt.starts[vertex + 1]; ++n)
      visit(cellOf[firstSimplex[cellsAt.items[n]]], weights[n]);
  }
};

}  // namespace kinema
