#include "steady/steady_state.h"

#include <iomanip>

#include "balance/doubts.h"
#include "balance/mesh/mesh_geometry.h"
#include "equations/advice.h"
#include "grid/windows/halo.h"
#include "steady/steady_kernels.h"

namespace kinema {
namespace {

/// These two are fractions of what passes through, and of how much the field varies.
constexpr double tolerableImbalance = 0.02;
constexpr double tolerableFalseDiffusion = 0.1;
/// For a solve whose result is only judged.
constexpr double roughTolerance = 0.02;

std::string percent(double fraction) {
  return concat(std::fixed, std::setprecision(0), 100 * fraction, "%");
}

/// The exact solution keeps within these bounds, so this only removes error.
void clampToBounds(Context& context, const TermSummary& summary, std::int64_t count, const Buffer& values) {
  if (summary.mayFall && summary.mayRise) return;
  forEachItem(context, count,
              ClampValues{summary.mayFall ? -infinity<double> : summary.low,
                          summary.mayRise ? infinity<double> : summary.high, values.as<double>()});
}

/// A solve, with the checks that come before and after it.
class SteadySolve {
public:
  SteadySolve(Balance& balance, const Balance::Field& field, std::shared_ptr<const Terms> terms)
      : geometry_(balance.geometry()),
        context_(geometry_.context()),
        count_(geometry_.grid().count()),
        name_(balance.setup().conditions.fields[field.index]),
        summary_(terms->summary),
        system_(balance, field, std::move(terms)) {
    if (const std::string doubt = system_.doubt(); !doubt.empty()) warnings.push_back(doubt);
  }

  std::vector<std::string> warnings;

  /// Marks the samples whose level something fixes; empty if that is all of them.
  Buffer findAnchored() {
    const bool hasAnchor = summary_.hasValues || summary_.fastestGrowth > 0;
    const auto& axes = geometry_.grid().axes;
    const bool isOnePiece =
        !geometry_.grid().mesh && !geometry_.medium().links && !geometry_.medium().resistivity &&
        !geometry_.volumes().hasFlow && system_.rows().diffusivity > 0 &&
        std::all_of(axes.begin(), axes.end(), [](const Axis& a) { return a.anisotropy > 0; });
    if (isOnePiece && (summary_.hasHolds || summary_.fastestLoss > 0)) return {};

    Buffer anchored;
    if (hasAnchor) {
      // A level field with no gains loses only through what anchors it.
      const Buffer leaks = residualOf(1, {false});
      anchored = context_.device().allocate<float>(count_);
      forEachItem(context_, count_,
                  MarkNonZero{system_.rows().roles, leaks.as<double>(), anchored.as<float>()});
      system_.solver().spreadMarks(anchored.as<float>());
    }
    const Buffer gains = residualOf(0, {});
    const FloatingSamples floating =
        reduce(FindFloating{system_.rows(), anchored.as<float>(), gains.as<double>()});
    if (floating.count == 0) return {};
    reportFloating(floating);
    refreshHalos(context_, geometry_.grid(), {anchored});
    return anchored;
  }

  /// A source that grows with the field has a stable steady state only if a gain raises the field everywhere.
  void requireStability() {
    if (summary_.fastestGrowth == 0) return;
    const BalanceSystem::Load load{false, {nullptr, true, 1}};
    const Buffer response = system_.guess({}, load);
    if (system_.solve(response, load, {roughTolerance}).hasConverged) {
      const Moments found = reduce(FindMoments{system_.rows(), response.as<double>(), 0});
      if (found.negatedLeast <= roughTolerance * found.sum / found.volume) return;
    }
    throw Error("The field '", name_,
                "' has no stable steady state: a source or flux grows with it faster than it is carried ",
                "away. Check the sign of the term in ", name_, "; a loss is negative, as in 100*(20 - ",
                name_, ").");
  }

  Buffer solve(const LinearSolver::Goal& goal, SolveReport& report) {
    Buffer values = system_.guess({nullptr, true, summary_.low / 2 + summary_.high / 2}, {});
    report = system_.solve(values, {}, goal);
    requireConvergence(
        report, "'" + name_ + "'", goal.tolerance,
        geometry_.volumes().hasFlow
            ? "Raise Tolerance or Diffusivity, give a value on inflow, or apply Remove Divergence first."
            : "Raise Tolerance, or check the units of Conditions.");
    if (!geometry_.grid().mesh) clampToBounds(context_, summary_, count_, values);
    refreshHalos(context_, geometry_.grid(), {values});
    return values;
  }

  /// Warns if the flow's divergence, or the grid's coarseness, makes the result wrong.
  void reviewFlow(const Buffer& values, const PatchFluxes& fluxes) {
    double net = 0;
    const double throughput = system_.residual(values.as<double>(), {}, &net).throughput;
    for (const double entering : fluxes.entering) net += entering;
    if (const double scale = std::max(throughput, fluxes.magnitude / 2);
        std::abs(net) > tolerableImbalance * scale) {
      warnings.push_back(
          concat("What enters and leaves '", name_, "' differs by ", percent(std::abs(net) / scale),
                 ", because the velocity has divergence or crosses walls, or Capacity varies along ",
                 "it. Apply Remove Divergence first."));
    }

    const Moments field = reduce(FindMoments{system_.rows(), values.as<double>(), summary_.low});
    const double variation = field.sumOfSquares - field.sum * field.sum / field.volume;
    if (!(variation > 1e-8 * (field.sumOfSquares + 1e-8 * field.volume * summary_.low * summary_.low)))
      return;
    const Buffer gains = context_.device().allocate<double>(count_);
    forEachItem(context_, count_, FindFalseDiffusion{system_.rows(), values.as<double>(), gains.as<double>()},
                {64});
    const BalanceSystem::Load load{false, realArrayOf<double>(gains)};
    const Buffer error = system_.guess({}, load);
    system_.solve(error, load, {roughTolerance, std::sqrt(variation / field.volume)});
    const double share =
        std::sqrt(reduce(FindMoments{system_.rows(), error.as<double>(), 0}).sumOfSquares / variation);
    if (!(share > tolerableFalseDiffusion)) return;
    warnings.push_back(
        concat(geometry_.grid().mesh ? "The mesh" : "The grid",
               " is too coarse for so little diffusion: false diffusion smears '", name_, "' by about ",
               percent(share), " of how much it varies. Resample to a finer grid, ",
               "raise Diffusivity to include turbulence, or run Advect Field until it settles."));
  }

private:
  template <class Operation>
  typename Operation::Result reduce(const Operation& operation) const {
    return geometry_.overRanks(reduceItems(context_, count_, operation));
  }

  Buffer residualOf(double level, const BalanceSystem::Load& load) const {
    return system_.residual(system_.guess({nullptr, true, level}, load).as<double>(), load).values;
  }

  void reportFloating(const FloatingSamples& floating) {
    const std::string field = equations::spelled(name_);
    const bool isUnbalanced = std::abs(floating.netGain) > 1e-6 * floating.absoluteGain;
    const std::string verdict =
        isUnbalanced
            ? concat("The field '", name_, "' has no steady state: its sources and fluxes add up to ",
                     floating.netGain, ", not 0, and nothing ",
                     floating.netGain > 0 ? "takes that away" : "makes that up")
            : concat("The field '", name_,
                     "' has many steady states, which differ by a constant: nothing sets its level");
    if (floating.anchoredCount == 0) {
      throw Error("", verdict, ". Hold a value somewhere, as in ", field, " = 0 on ",
                  geometry_.volumes().hasFlow ? "inflow" : "XMin",
                  geometry_.grid().mesh ? " (or in a region, as in 'in x < 0.1')" : "",
                  ", or add a loss, as in source(", field, ") = -0.1*", field, ".",
                  system_.rows().diffusivity > 0 ? "" : " Diffusivity is 0, so check that too.");
    }
    const std::string where =
        concat(std::int64_t(floating.count), floating.count == 1 ? " sample that is" : " samples that are",
               " cut off from the rest, such as the one at (", floating.position[0], ", ",
               floating.position[1], ", ", floating.position[2], ")");
    if (floating.absoluteGain > 0) {
      throw Error("", verdict, " in ", where,
                  ". Leave such samples out with Mask, or add a slight loss, as in source(", field,
                  ") = -1e-9*", field, ".");
    }
    warnings.push_back(
        concat("Nothing sets the level of '", name_, "' in ", where,
               ". It is NaN there. Leave such samples out with Mask, or hold a value in them."));
  }

  const Geometry& geometry_;
  Context& context_;
  const std::int64_t count_;
  const std::string name_;
  const TermSummary summary_;
  BalanceSystem system_;
};

}  // namespace

template <class Real>
SteadyField solveSteadyState(Balance& balance, const Balance::Field& field, const LinearSolver::Goal& goal) {
  const Moment::Instant now{balance.setup().startTime, balance.geometry().medium().weight};
  Balance::Solution solution{field, {}, balance.termsAt(field, {now, now})};
  SteadyField result;
  Buffer values;
  Buffer anchored;
  {  // The solver's memory is freed before the flux takes its own.
    SteadySolve solve(balance, field, solution.terms);
    anchored = solve.findAnchored();
    solve.requireStability();
    values = solve.solve(goal, result.report);
    solution.values = realArrayOf<double>(values);
    result.fluxes = balance.patchFluxes(solution);
    if (balance.geometry().volumes().hasFlow) solve.reviewFlow(values, result.fluxes);
    result.warnings = doubtsAbout(balance, solution);
    result.warnings.insert(result.warnings.end(), solve.warnings.begin(), solve.warnings.end());
  }
  // On skewed cells the solution itself passes the bounds, and only its own fluxes balance.
  Buffer bounded = values;
  if (const Geometry& geometry = balance.geometry(); geometry.grid().mesh) {
    bounded = geometry.context().device().duplicate(values);
    clampToBounds(geometry.context(), solution.terms->summary, geometry.grid().count(), bounded);
  }
  completeSteadyField<Real>(balance, solution, bounded, anchored, result);
  if (!std::isfinite(result.total)) {
    throw Error("The steady state of '", balance.setup().conditions.fields[field.index],
                "' is too large to represent. ",
                sizeof(Real) == 4 ? "Set Precision to Double, or check" : "Check",
                " the units of Conditions.");
  }
  return result;
}

template <class Real>
void completeSteadyField(Balance& balance, const Balance::Solution& solution, const Buffer& shown,
                         const Buffer& anchored, SteadyField& result) {
  const Geometry& geometry = balance.geometry();
  Context& context = geometry.context();
  const Grid& grid = geometry.grid();
  result.values = context.device().allocate<Real>(grid.count());
  if (anchored || geometry.medium().links) result.links = context.device().allocate<Links>(grid.count());
  forEachItem(context, grid.count(),
              StoreSolution<Real>{geometry.volumes().links, anchored.as<float>(), shown.as<double>(),
                                  result.values.as<Real>(), result.links.as<Links>()});
  result.total = geometry.totalOf(result.values.as<Real>(), result.links);
  result.flux = balance.diffusiveFlux<Real>(solution);
  refreshHalos(context, grid, {result.flux.begin(), result.flux.end()});
  for (const Buffer& plane : {result.values, result.flux[0], result.flux[1], result.flux[2]})
    repeatEnds(context, grid, plane);
}

template SteadyField solveSteadyState<float>(Balance&, const Balance::Field&, const LinearSolver::Goal&);
template SteadyField solveSteadyState<double>(Balance&, const Balance::Field&, const LinearSolver::Goal&);
template void completeSteadyField<float>(Balance&, const Balance::Solution&, const Buffer&, const Buffer&,
                                         SteadyField&);
template void completeSteadyField<double>(Balance&, const Balance::Solution&, const Buffer&, const Buffer&,
                                          SteadyField&);

MemoryNeed steadyMemoryNeed(const Grid& grid, std::size_t valueBytes, double planes, bool variesInSpace,
                            bool hasFlow) {
  const auto count = double(grid.count());
  // The output is a field and its flux, and the flux again as tuples.
  const double output = 7.0 * double(valueBytes) + sizeof(double) + sizeof(Links);
  const double solving =
      systemBytesPerSample(grid, variesInSpace, hasFlow) + (hasFlow ? 2 * sizeof(double) : 0);
  return {count * (std::max(solving, output) + planes * double(valueBytes) + solidBytes) +
              outerFaceCount(grid) * (bytesPerFace + termBytesPerFace) +
              (grid.mesh ? meshGeometryBytes(grid, valueBytes) : 0),
          count * 4 * double(valueBytes)};
}

}  // namespace kinema
