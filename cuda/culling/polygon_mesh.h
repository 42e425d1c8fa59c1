#pragma once

#include <array>

#include "core/buffer.h"
#include "culling/cell_in_frustum.h"

namespace kinema {

/// A surface mesh on some device. Its coordinates are finite and its point ids in range.
struct Mesh {
  Buffer points;  ///< Vec3 of float or double
  bool isDouble = false;
  Buffer offsets;       ///< 64 bits: where each cell starts in `connectivity`, and where the last ends
  Buffer connectivity;  ///< 32 bits
  /// The first cell of each CellKind, and then the number of cells.
  std::array<std::int64_t, 5> firstOfKind{};
  bool hasEmptyCells = false;
  /// A point among the bulk of the points, and how far along an axis the farthest is from it.
  Vec3d middle{};
  double reach = 1;

  std::int64_t cellCount() const { return firstOfKind.back(); }

  template <class Real>
  MeshView<Real> view() const {
    return {points.as<Vec3<Real>>(),
            offsets.as<std::int64_t>(),
            connectivity.as<std::uint32_t>(),
            firstOfKind[1],
            firstOfKind[2],
            firstOfKind[3]};
  }
};

}  // namespace kinema
