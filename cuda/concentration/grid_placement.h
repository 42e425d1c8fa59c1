// Finds the cell of a grid that holds a point.
#pragma once

#include "concentration/bins.h"

namespace kinema {

/// The cell that holds a coordinate, and the one beside it if the coordinate is on the face between them.
struct CellsAlong {
  std::int32_t own = -1;  ///< -1 if it is outside
  std::int32_t beside = -1;
};

/// One index axis of the whole grid.
struct AxisEdges {
  Vec3d toCoordinate;   ///< 0 if the grid has no extent along the axis, so that every point projects onto it
  const double* edges;  ///< ascending; one more than the cells
  std::int32_t cells;
  double period;  ///< 0 if there is none

  /// A cell has its lower edge, and the last has both.
  KINEMA_HOST_DEVICE std::int32_t cellAt(double at) const {
    const double share = clampTo((at - edges[0]) / (edges[cells] - edges[0]), 0.0, 1.0);
    std::int32_t low = smaller(std::int32_t(share * cells), cells - 1);
    if (edges[low] <= at && at < edges[low + 1]) return low;
    low = 0;
    for (std::int32_t high = cells - 1; low < high;) {
      const std::int32_t middle = high - (high - low) / 2;
      if (edges[middle] <= at) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  KINEMA_HOST_DEVICE CellsAlong cellsAt(const Vec3d& point, double roundOff) const {
    const Vec3d terms{toCoordinate.x * point.x, toCoordinate.y * point.y, toCoordinate.z * point.z};
    double at = terms.x + terms.y + terms.z;
    const double lost = roundOff * largestMagnitude(terms);
    const double first = edges[0] - faceSlack * (edges[1] - edges[0]) - lost;
    const double last = edges[cells] + faceSlack * (edges[cells] - edges[cells - 1]) + lost;
    if (period > 0 && (at < first || at > last)) at -= period * std::floor((at - first) / period);
    if (!(at >= first && at <= last && isFinite(at))) return {};
    const std::int32_t cell = cellAt(at);
    const double slack = faceSlack * (edges[cell + 1] - edges[cell]) + lost;
    if (at - edges[cell] <= slack) return {cell, cell - 1};
    return {cell, edges[cell + 1] - at <= slack && cell + 1 < cells ? cell + 1 : -1};
  }
};

struct PlaceInGrid {
  AxisEdges axes[3];
  /// This rank's cells.
  Vec3<std::int32_t> first;
  Vec3<std::int32_t> size;
  const std::uint8_t* isClosed;  ///< may be null
  const Vec3d* points;
  double roundOff;
  CellPlacement* placements;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    placements[item] = placementOf(points[item]);
  }

  /// A particle that stopped at a blanked cell is on its face, to round-off, and counts in the cell beside.
  KINEMA_HOST_DEVICE CellPlacement placementOf(const Vec3d& point) const {
    const CellsAlong x = axes[0].cellsAt(point, roundOff);
    const CellsAlong y = axes[1].cellsAt(point, roundOff);
    const CellsAlong z = axes[2].cellsAt(point, roundOff);
    for (int choice = 0; choice < 8; ++choice) {
      const std::int32_t i = ((choice & 1) == 0 ? x.own : x.beside) - first.x;
      const std::int32_t j = ((choice & 2) == 0 ? y.own : y.beside) - first.y;
      const std::int32_t k = ((choice & 4) == 0 ? z.own : z.beside) - first.z;
      if (i < 0 || j < 0 || k < 0 || i >= size.x || j >= size.y || k >= size.z) continue;
      const std::int32_t cell = i + size.x * (j + size.y * k);
      if (isClosed == nullptr || isClosed[cell] == 0) return {double(choice), cell, 0};
    }
    return {};
  }
};

}  // namespace kinema
