// A mesh's cells as a file gives them, before they are joined and split.
#pragma once

#include <cstdint>

#include "core/buffer.h"
#include "core/vec3.h"

namespace kinema {

/// Corners are in VTK's order. A polygon has three or more, round its edge. A polyhedron lists its faces,
/// each as minus its number of corners and then those corners.
enum class CellShape : std::uint8_t { Tetrahedron, Pyramid, Wedge, Hexahedron, Polyhedron, Polygon };

/// In host memory. All cells have the same dimension.
struct CellList {
  int dimension = 3;
  std::int64_t pointCount = 0;
  std::int64_t cellCount = 0;
  Buffer points;   ///< Vec3d
  Buffer shapes;   ///< CellShape
  Buffer starts;   ///< std::uint32_t: where each cell's entries begin, and where the last cell's end
  Buffer entries;  ///< std::int32_t

  std::int64_t entryCount() const { return starts.as<std::uint32_t>()[cellCount]; }

  /// A polyhedron's points are visited once for each of their faces.
  template <class Visit>
  void forEachPointOf(std::int64_t cell, const Visit& visit) const {
    const auto* first = starts.as<std::uint32_t>() + cell;
    for (std::uint32_t n = first[0]; n < first[1]; ++n) {
      if (const std::int32_t point = entries.as<std::int32_t>()[n]; point >= 0) visit(point);
    }
  }
};

/// A triangle of a named part of the boundary. On a surface it is a line, whose last corner is repeated.
struct PatchFacet {
  Vec3d corners[3];
  std::int32_t patch;
};

struct Bounds {
  Vec3d low{infinity<double>, infinity<double>, infinity<double>};
  Vec3d high{-infinity<double>, -infinity<double>, -infinity<double>};

  KINEMA_HOST_DEVICE void merge(const Bounds& other) {
    low = {smaller(low.x, other.low.x), smaller(low.y, other.low.y), smaller(low.z, other.low.z)};
    high = {larger(high.x, other.high.x), larger(high.y, other.high.y), larger(high.z, other.high.z)};
  }
  KINEMA_HOST_DEVICE void add(const Vec3d& point) { merge({point, point}); }
  KINEMA_HOST_DEVICE Vec3d extent() const { return high - low; }
  KINEMA_HOST_DEVICE Vec3d middle() const { return 0.5 * (low + high); }
};

}  // namespace kinema
