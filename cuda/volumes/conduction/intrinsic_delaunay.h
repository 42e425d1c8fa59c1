// Flips a surface's edges until no cotangent weight is negative, without moving the surface (Bobenko and
// Springborn 2007).
#pragma once

#include <functional>

#include "volumes/joined_cells.h"

namespace kinema {

struct IntrinsicTriangle {
  std::array<std::int32_t, 3> vertices;
  std::array<double, 3> lengths;  ///< of the edges opposite them

  /// The cotangents of the angles; very large, and finite, if the triangle is flat.
  std::array<double, 3> cotangents() const;
  bool isFlat() const;
};

struct FlippedTriangles {
  /// Each takes the place of a cell.
  std::vector<std::pair<std::int32_t, IntrinsicTriangle>> triangles;
  std::vector<bool> isReplaced;  ///< for each cell
};

/// An edge is flipped only between triangles whose `kindOf` is the same, and not negative.
FlippedTriangles flipToDelaunay(Context& context, const JoinedCells& cells,
                                const std::function<double(std::int32_t cell, const CellGeometry&)>& kindOf);

}  // namespace kinema
