#pragma once

#include "balance/grid_geometry.h"
#include "linear/linear_solver.h"

namespace kinema {

struct Projection {
  /// Root mean squares over the fluid, for each unit of time.
  double divergenceBefore = 0;
  double divergenceAfter = 0;
  SolveReport report;
};

/// Collective. Finds the velocity nearest to the geometry's that has no divergence and crosses no wall.
/// `world` has the same velocity's three components, over `velocityScale`, and is changed in place.
template <class Real>
Projection removeDivergence(GridGeometry& geometry, const std::array<Buffer, 3>& world, double velocityScale,
                            double tolerance);

/// The halo that it needs, and the most bytes a sample that it holds beside the velocity.
inline constexpr int projectionHalo = 3;
double projectionBytesPerSample(const Grid& grid);

}  // namespace kinema
