// Whether a frustum meets or holds one cell of a surface mesh.
#pragma once

#include "culling/frustum.h"

namespace kinema {

enum class CellKind { Vertices, Line, Polygon, Strip };

enum class Keep { Intersecting, Inside, Outside };

template <class Real>
struct MeshCell {
  CellKind kind;
  std::int64_t size;
  const std::uint32_t* ids;
  const Vec3<Real>* points;

  KINEMA_HOST_DEVICE Vec3d operator[](std::int64_t corner) const {
    return points[ids[corner]].template as<double>();
  }
};

/// Cells are numbered kind by kind, in CellKind's order.
template <class Real>
struct MeshView {
  const Vec3<Real>* points;
  const std::int64_t* offsets;
  const std::uint32_t* connectivity;
  std::int64_t firstLine, firstPolygon, firstStrip;

  KINEMA_HOST_DEVICE MeshCell<Real> cell(std::int64_t id) const {
    const auto kind = CellKind(int(id >= firstLine) + int(id >= firstPolygon) + int(id >= firstStrip));
    return {kind, offsets[id + 1] - offsets[id], connectivity + offsets[id], points};
  }
};

/// Scaled so that its largest component is 1, which keeps products of such vectors in range.
KINEMA_HOST_DEVICE Vec3d directionOf(const Vec3d& vector) {
  const double size = largestMagnitude(vector);
  return size > 0 ? Vec3d{vector.x / size, vector.y / size, vector.z / size} : vector;
}

template <class Real>
KINEMA_HOST_DEVICE Vec3d polygonNormal(const MeshCell<Real>& polygon) {
  const Vec3d first = polygon[0];
  Vec3d area{};
  Vec3d largest{};
  for (std::int64_t corner = 2; corner < polygon.size; ++corner) {
    const Vec3d part = cross(polygon[corner - 1] - first, polygon[corner] - first);
    area += part;
    if (largestMagnitude(part) > largestMagnitude(largest)) largest = part;
  }
  // The two loops of a figure of eight cancel.
  return directionOf(largestMagnitude(area) > 1e-3 * largestMagnitude(largest) ? area : largest);
}

/// By the even-odd rule, looking along the polygon's normal.
template <class Real>
KINEMA_HOST_DEVICE bool outlineEncloses(const MeshCell<Real>& polygon, const Vec3d& point) {
  const Vec3d normal = polygonNormal(polygon);
  const Vec3d across = cross(normal, std::fabs(normal.x) < 0.5 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  const Vec3d up = cross(normal, across);
  bool enclosed = false;
  const Vec3d last = polygon[polygon.size - 1] - point;
  double fromX = dot(across, last);
  double fromY = dot(up, last);
  for (std::int64_t corner = 0; corner < polygon.size; ++corner) {
    const Vec3d to = polygon[corner] - point;
    const double toX = dot(across, to);
    const double toY = dot(up, to);
    if ((fromY > 0) != (toY > 0) && mix(fromX, toX, fromY / (fromY - toY)) > 0) enclosed = !enclosed;
    fromX = toX;
    fromY = toY;
  }
  return enclosed;
}

template <class Real>
KINEMA_HOST_DEVICE bool meetsEdges(const Frustum& frustum, const MeshCell<Real>& cell, bool closed) {
  for (std::int64_t corner = closed ? 0 : 1; corner < cell.size; ++corner) {
    if (frustum.meetsSegment(cell[(corner == 0 ? cell.size : corner) - 1], cell[corner])) return true;
  }
  return false;
}

/// Whether the frustum meets a cell that has no point inside it.
template <class Real>
KINEMA_HOST_DEVICE bool crosses(const Frustum& frustum, const MeshCell<Real>& cell) {
  if (cell.kind == CellKind::Vertices) return false;
  if (cell.kind == CellKind::Line || cell.size < 3) return meetsEdges(frustum, cell, false);
  const bool isStrip = cell.kind == CellKind::Strip;
  const bool mayBeConcave = !isStrip && cell.size > 3;
  if (mayBeConcave && meetsEdges(frustum, cell, true)) return true;
  // A fan of triangles covers a concave polygon, and its notches too. But the frustum meets no edge, so its
  // cross-section lies wholly in the polygon or wholly out of it, and any one point tells which.
  for (std::int64_t corner = 2; corner < cell.size; ++corner) {
    Vec3d shared{};
    if (frustum.meetsTriangle(cell[isStrip ? corner - 2 : 0], cell[corner - 1], cell[corner], shared)) {
      return !mayBeConcave || outlineEncloses(cell, shared);
    }
  }
  return false;
}

/// A cell with no points is nowhere, and is never kept.
template <class Real>
KINEMA_HOST_DEVICE bool isKept(const Frustum& frustum, const MeshCell<Real>& cell, Keep keep) {
  if (cell.size == 0) return false;
  unsigned passedByAll = ~0U;
  for (std::int64_t corner = 0; corner < cell.size; ++corner) {
    const unsigned passed = frustum.facesPassed(cell[corner]);
    if (keep == Keep::Inside && passed != 0) return false;
    if (keep != Keep::Inside && passed == 0) return keep == Keep::Intersecting;
    passedByAll &= passed;
  }
  if (keep == Keep::Inside) return true;
  return (passedByAll == 0 && crosses(frustum, cell)) == (keep == Keep::Intersecting);
}

}  // namespace kinema
