// A grid's place in the world, and seeds, as the particle solver wants them.
#pragma once

#include <optional>

#include "filters/grid/grid_medium.h"
#include "particles/particle_problem.h"

namespace kinema {

/// The largest duration and coordinate allowed. It leaves Single room for many laps of a periodic grid.
constexpr double largestTraced = 1e30;

inline Vec3d toVector(const std::array<double, 3>& v) {
  return {v[0], v[1], v[2]};
}

/// The layout of the grid's points or cells, whichever the velocity is on.
GridLayout particleLayout(vtkDataSet* grid, const GridShape& shape, const VectorSelection& velocity,
                          const GridOptions& options);

Placement placementOf(const GridShape& shape, const GridLayout& layout);

/// Three numbers a point. With `middleLongitude`, each X is moved by whole turns to lie nearest to it.
template <class Real>
Buffer uploadSeeds(Device& device, vtkDataArray* points, std::optional<double> middleLongitude);

/// Whether the gap between adjacent floats, at the grid's bounds, is over a thousandth of a cell.
bool isTooFineForSingle(const GridShape& shape, const Placement& placement);

}  // namespace kinema
