#include "steady/effective_diffusivity.h"

#include "grid/windows/halo.h"
#include "linear/vectors.h"
#include "steady/steady_kernels.h"

namespace kinema {
namespace {

/// In mean spacings.
double lengthOf(const Axis& window) {
  return window.whole().node(window.whole().size);
}

struct AxialSolve {
  Buffer values;
  Buffer anchored;
  double flow = 0;  ///< through the sample, for a drop of 1
  SolveReport report{};
  std::string doubt{};
};

AxialSolve conductAlong(Balance& balance, Balance::Solution& solution, int axis,
                        const LinearSolver::Goal& goal) {
  const Geometry& geometry = balance.geometry();
  Context& context = geometry.context();
  const std::int64_t count = geometry.grid().count();
  BalanceSystem system(balance, solution.field, solution.terms);
  const auto reaching = [&](bool isInlet) {
    Buffer marks = zeroedVector<float>(context, count);
    const EntryList<Feed> feeds = listIn<Feed>(solution.terms->faceFeeds);
    forEachItem(context, feeds.count, MarkEnd{feeds.entries, isInlet, marks.as<float>()});
    system.solver().spreadMarks(marks.as<float>());
    refreshHalos(context, geometry.grid(), {marks});
    return marks;
  };

  AxialSolve found{context.device().allocate<double>(count), reaching(true)};
  const int* patches = balance.setup().placement.patch[axis];
  const double length = lengthOf(geometry.grid().axes[axis]);
  const bool ascends = patches[0] < patches[1];
  const Total through = geometry.overRanks(
      reduceItems(context, count,
                  GuessConcentration{system.rows(), axis, ascends ? 0 : length, ascends ? length : -length,
                                     found.anchored.as<float>(), reaching(false).as<float>(),
                                     found.values.as<double>()}));
  solution.values = realArrayOf<double>(found.values);
  found.report.hasConverged = true;
  found.doubt = system.doubt();
  if (through.value == 0) return found;

  // What enters, less the solution's product with its residual, is the energy that it dissipates. The error
  // in that is the square of the solution's.
  double defect = 0;
  const auto findResidual = [&](const double* values) {
    Residual residual = system.residual(values, {});
    defect =
        geometry.overRanks(Total{dotProduct(context, values, residual.values.as<double>(), count)}).value;
    return residual;
  };
  found.report = system.solver().solve(found.values.as<double>(), findResidual, goal);
  found.flow = balance.patchFluxes(solution).entering[std::min(patches[0], patches[1])] - defect;
  forEachItem(context, count, ClampValues{0, 1, found.values.as<double>()});
  return found;
}

}  // namespace

template <class Real>
EffectiveDiffusivity findEffectiveDiffusivity(Context& context, const Grid& grid,
                                              const GridPlacement& placement, const MediumView& medium,
                                              double diffusivity, const std::vector<int>& worldAxes,
                                              double tolerance) {
  EffectiveDiffusivity result;
  result.diffusivity.fill(notANumber<double>);
  result.tortuosity.fill(notANumber<double>);
  double volume = placement.depth;
  for (const Axis& axis : grid.axes) volume *= lengthOf(axis) * axis.unitLength;
  double meanDiffusivity = 0;

  for (std::size_t n = 0; n < worldAxes.size(); ++n) {
    const int w = worldAxes[n];
    BalanceSetup setup{{}, placement};
    std::array<std::optional<double>, gridPatchCount> ends;
    ends[2 * w] = 1;
    ends[2 * w + 1] = 0;
    const Balance::Field field{setup.addField(-1, "Concentration", ends), diffusivity};
    Balance balance(context, grid, std::move(setup), Balance::Use::Steady);
    balance.setMedium(medium);
    if (n == 0) {
      const Moments found = balance.geometry().overRanks(
          reduceItems(context, grid.count(), IntegrateDiffusivity{balance.geometry().volumes()}));
      result.volumeFraction = std::min(found.volume / volume, 1.0);
      meanDiffusivity = diffusivity * found.sum / volume;
    }

    const auto isAlong = [&](const Axis& axis) { return axis.worldAxis == w; };
    const auto axis = int(std::find_if(grid.axes.begin(), grid.axes.end(), isAlong) - grid.axes.begin());
    Balance::Solution solution{field, {}, balance.termsAt(field, {})};
    const auto onProgress = [&](double done) {
      context.setProgress((double(n) + done) / double(worldAxes.size()));
    };
    const AxialSolve found = conductAlong(balance, solution, axis, {tolerance, 1, onProgress});
    requireConvergence(found.report, concat("the ", "XYZ"[w], " axis"), tolerance,
                       found.doubt.empty() ? "Raise Tolerance." : found.doubt);
    if (!found.doubt.empty()) result.lastAxis.warnings = {found.doubt};
    const double length = lengthOf(grid.axes[axis]) * grid.axes[axis].unitLength;
    result.diffusivity[w] = found.flow * length * length / volume;
    result.tortuosity[w] = found.flow > 0 ? meanDiffusivity / result.diffusivity[w] : infinity<double>;
    result.lastAxis.report.iterations += found.report.iterations;
    result.lastAxis.report.residual = std::max(result.lastAxis.report.residual, found.report.residual);
    if (n + 1 == worldAxes.size())
      completeSteadyField<Real>(balance, solution, found.values, found.anchored, result.lastAxis);
  }
  return result;
}

template EffectiveDiffusivity findEffectiveDiffusivity<float>(Context&, const Grid&, const GridPlacement&,
                                                              const MediumView&, double,
                                                              const std::vector<int>&, double);
template EffectiveDiffusivity findEffectiveDiffusivity<double>(Context&, const Grid&, const GridPlacement&,
                                                               const MediumView&, double,
                                                               const std::vector<int>&, double);

}  // namespace kinema
