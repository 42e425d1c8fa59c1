#pragma once

#include "balance/grid_geometry.h"
#include "linear/linear_solver.h"
#include "steady/flow_sums.h"

namespace kinema {

/// Flow that crosses the boundary more slowly than this fraction of the fastest anywhere may be leaking
/// through a wall.
inline constexpr double seepingFraction = 0.05;

struct FlowState {
  double divergence;    ///< its root mean square over the fluid, for each unit of time
  double speed;         ///< the same mean
  double inflow;        ///< the volume that enters through the openings in a unit of time
  double seepingShare;  ///< of all that crosses the boundary, what does so where the input only seeps
};

struct Projection {
  FlowState before;
  FlowState after;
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

// These serve meshes too.

FlowState stateOf(const FlowSums& sums);
/// Collective. Iterates until the divergence falls to the tolerance, if it can.
SolveReport solveForPressure(Context& context, LinearOperator matrix, double* pressure,
                             const LinearSolver::FindResidual& findResidual, double tolerance);
double projectionBytesPerRow(double couplings);

}  // namespace kinema
