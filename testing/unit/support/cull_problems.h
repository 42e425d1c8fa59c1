// Meshes and frusta for the culling tests and benchmarks.
#pragma once

#include <vector>

#include "core/device.h"
#include "culling/frustum_corners.h"
#include "culling/polygon_mesh.h"

namespace kinema {

/// Cells must be added kind by kind.
template <class Real>
struct HostMesh {
  std::vector<Vec3<Real>> points;
  std::vector<std::int64_t> offsets{0};
  std::vector<std::uint32_t> connectivity;
  std::array<std::int64_t, 5> firstOfKind{};
  bool hasEmptyCells = false;

  void addCell(CellKind kind, const std::vector<std::uint32_t>& ids) {
    connectivity.insert(connectivity.end(), ids.begin(), ids.end());
    offsets.push_back(std::int64_t(connectivity.size()));
    for (int later = int(kind) + 1; later < 5; ++later) ++firstOfKind[later];
    hasEmptyCells = hasEmptyCells || ids.empty();
  }

  Mesh upload(Device& device) const {
    Mesh mesh;
    mesh.isDouble = std::is_same_v<Real, double>;
    mesh.firstOfKind = firstOfKind;
    mesh.hasEmptyCells = hasEmptyCells;
    mesh.offsets = device.upload(offsets);
    if (points.empty()) return mesh;
    mesh.points = device.upload(points);
    mesh.connectivity = device.upload(connectivity);
    mesh.middle = points.front().template as<double>();
    for (const Vec3<Real>& point : points) {
      mesh.reach = larger(mesh.reach, largestMagnitude(point.template as<double>() - mesh.middle));
    }
    return mesh;
  }
};

/// 2 × side² triangles over the unit square, with gentle hills.
inline HostMesh<float> terrain(std::uint32_t side) {
  HostMesh<float> mesh;
  for (std::uint32_t j = 0; j <= side; ++j) {
    for (std::uint32_t i = 0; i <= side; ++i) {
      const Vec3d flat{double(i) / side, double(j) / side, 0};
      mesh.points.push_back(
          Vec3d{flat.x, flat.y, 0.02 * std::sin(20 * flat.x) * std::cos(17 * flat.y)}.as<float>());
      if (i == side || j == side) continue;
      const std::uint32_t corner = j * (side + 1) + i;
      mesh.addCell(CellKind::Polygon, {corner, corner + 1, corner + side + 2});
      mesh.addCell(CellKind::Polygon, {corner, corner + side + 2, corner + side + 1});
    }
  }
  return mesh;
}

/// A frustum that looks down from one unit above the terrain, at a square of this width about (x, y).
inline FrustumCorners lookingDown(double x, double y, double width) {
  FrustumCorners corners{};
  for (int c = 0; c < 8; ++c) {
    const double depth = c % 2 == 0 ? 0.1 : 2;
    corners[c] = {x + (c < 4 ? -0.5 : 0.5) * width * depth, y + (c % 4 < 2 ? -0.5 : 0.5) * width * depth,
                  1 - depth};
  }
  return corners;
}

}  // namespace kinema
