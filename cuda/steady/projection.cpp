#include "steady/projection.h"

#include "grid/windows/halo.h"
#include "linear/sparse_assembly.h"
#include "linear/sparse_level.h"
#include "linear/vectors.h"
#include "steady/projection_kernels.h"

namespace kinema {
namespace {

// Central differences couple each sample to those two away, so this matrix has no stencil like diffusion's.
template <class Real>
std::unique_ptr<Level<Real>> projectionLevel(const GridGeometry& geometry, double unit) {
  Context& context = geometry.context();
  SparseMatrix<Real> matrix = assembleSparse<AssembleProjection, Real>(context, geometry.grid().count(),
                                                                       Divergence{geometry.volumes()}, unit,
                                                                       geometry.ghostExchange(2), {128});
  return std::make_unique<SparseLevel<Real>>(context, std::move(matrix));
}

}  // namespace

// A pole is a face with no area, which only round-off crosses.
FlowState stateOf(const FlowSums& sums) {
  return {std::sqrt(sums.squares / sums.volume), std::sqrt(sums.energy / sums.volume), sums.entering,
          sums.crossing > 1e-12 * sums.passing ? sums.seeping / sums.crossing : 0};
}

SolveReport solveForPressure(Context& context, LinearOperator matrix, double* pressure,
                             const LinearSolver::FindResidual& findResidual, double tolerance) {
  return LinearSolver(context, std::move(matrix))
      .solve(pressure, findResidual,
             {tolerance, infinity<double>, [&](double done) { context.setProgress(done); }});
}

template <class Real>
Projection removeDivergence(GridGeometry& geometry, const std::array<Buffer, 3>& world, double velocityScale,
                            double tolerance) {
  Context& context = geometry.context();
  const Grid& grid = geometry.grid();
  const std::int64_t count = grid.count();
  checkRowCount(count);
  const MediumView given = geometry.medium();
  const auto measure = [&, volumes = geometry.volumes()] {
    return geometry.overRanks(
        reduceItems(context, count,
                    MeasureDivergence{{geometry.volumes()}, volumes, seepingFraction * given.fastestSpeed}));
  };
  const FlowSums before = measure();
  Projection result{stateOf(before), {}, {}};

  double longest = 1;
  double finest = infinity<double>;
  for (const Axis& axis : grid.axes) {
    longest = std::max<double>(longest, axis.whole().size);
    if (axis.whole().size > 1) finest = std::min(finest, axis.unitLength);
  }
  const double unit = std::isfinite(finest) ? geometry.volumes().unitVolume / (finest * finest) : 1;
  const Buffer pressure = zeroedVector<double>(context, count);
  const auto findResidual = [&](const double* values) {
    const Buffer outflows = context.device().allocate<double>(count);
    forEachItem(context, count, FindOutflows{{geometry.volumes()}, values, outflows.as<double>()}, {128});
    // Fluid passes through about `longest` samples as it crosses the grid.
    return Residual{outflows, before.passing / longest, 0, 1};
  };
  result.report = solveForPressure(context,
                                   {[&] { return projectionLevel<float>(geometry, unit); },
                                    [&] { return projectionLevel<double>(geometry, unit); }, unit},
                                   pressure.as<double>(), findResidual, tolerance);
  requireConvergence(result.report, "the velocity", tolerance, "Raise Tolerance.");

  MediumView after = given;
  ProjectVelocity<Real> project{{geometry.volumes()}, pressure.as<double>(), {}, velocityScale, {}, {}};
  for (int a = 0; a < 3; ++a) {
    if (after.velocity[a]) after.velocity[a] = context.device().duplicate(after.velocity[a]);
    project.directions[a] = unitVector(geometry.volumes().placement.step[a]);
    project.engine[a] = after.velocity[a].as<Real>();
    project.world[a] = world[a].as<Real>();
  }
  forEachItem(context, count, project, {64});
  refreshHalos(context, grid,
               {after.velocity[0], after.velocity[1], after.velocity[2], world[0], world[1], world[2]});
  for (const Buffer& component : world) repeatEnds(context, grid, component);
  geometry.setMedium(std::move(after));
  result.after = stateOf(measure());
  return result;
}

template Projection removeDivergence<float>(GridGeometry&, const std::array<Buffer, 3>&, double, double);
template Projection removeDivergence<double>(GridGeometry&, const std::array<Buffer, 3>&, double, double);

double projectionBytesPerSample(const Grid& grid) {
  const double couplings = (grid.isFlat() ? 4 : 6) * (grid.isUneven() || grid.startsWithLongitude ? 2 : 1);
  return projectionBytesPerRow(couplings);
}

double projectionBytesPerRow(double couplings) {
  // Coarsening holds the matrix three times over, at its peak.
  return 3 * couplings * sizeof(Coupling<float>) + 72;
}

}  // namespace kinema
