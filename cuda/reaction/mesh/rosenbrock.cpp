#include "reaction/mesh/rosenbrock.h"

#include <cfloat>

#include "balance/mesh/mesh_geometry.h"
#include "linear/vectors.h"
#include "reaction/mesh/rosenbrock_kernels.h"

namespace kinema {
namespace {

/// The matrix is made for a time of about 0.85 steps, which gives errors like those of a Chebyshev step, and
/// damps what is stiff by a third. The time is rounded, so that steps of nearly one length share a matrix.
double implicitTimeFor(double length) {
  return std::exp2(std::round(8 * std::log2(0.85 * length)) / 8);
}

/// One multigrid cycle, which is enough for an estimate.
LinearSolver::Goal roughly() {
  return {0.9, DBL_MAX};
}

}  // namespace

template <class Real>
std::vector<double> Rosenbrock<Real>::diffusivities(double elapsed, const Fields& values) {
  const equations::Model& model = system_.problem().model;
  std::vector<double> largest;
  Fields planes;
  for (int f = 0; f < system_.fieldCount(); ++f) {
    const equations::Node& node = model.graph[model.diffusivities[f]];
    const bool varies = node.op != equations::Op::Number;
    if (varies && planes.empty()) planes = system_.passes().diffusivities(elapsed, values);
    const double found =
        varies ? system_.medium().rangeOf(planes[f], infinity<double>, true).high : node.number;
    largest.push_back(found > 0 && std::isfinite(found) ? found : 0);
  }
  return largest;
}

template <class Real>
double Rosenbrock<Real>::stiffnessOf(const std::vector<double>& diffusivities, double elapsed) {
  return 2 * *std::max_element(diffusivities.begin(), diffusivities.end()) *
         system_.conditions().fastestExchange(elapsed);
}

template <class Real>
void Rosenbrock<Real>::prepare(double elapsed, double time, const std::vector<double>& diffusivities) {
  ReactionConditions<Real>& conditions = system_.conditions();
  matrices_.resize(system_.fieldCount());
  for (int f = 0; f < system_.fieldCount(); ++f) {
    const bool isStiff = time * stiffnessOf({diffusivities[f]}, elapsed) > 0.1;
    const MeshGeometry& mesh = conditions.mesh();
    const typename Matrix::Key key{time, diffusivities[f], conditions.hasLines() ? f : -1,
                                   conditions.lossesSteadySince(elapsed),
                                   mesh.conductances().couplings.entries};
    const auto fits = [&](const std::shared_ptr<Matrix>& known) { return known && known->key == key; };
    const auto shared = std::find_if(matrices_.begin(), matrices_.end(), fits);
    matrices_[f] = shared != matrices_.end() ? *shared : nullptr;
    if (matrices_[f] || !(isStiff || conditions.hasLines())) continue;
    const auto [field, terms] = conditions.diffusionOf(f, diffusivities[f], elapsed);
    matrices_[f] = std::make_shared<Matrix>(Matrix{
        key, mesh.medium(), std::make_unique<BalanceSystem>(conditions.balance(), field, terms, 1 / time)});
  }
}

template <class Real>
void Rosenbrock<Real>::solve(Fields& values, const LinearSolver::Goal& goal, std::vector<bool>& failed) {
  const std::int64_t count = system_.problem().grid.count();
  for (int f = 0; f < system_.fieldCount(); ++f) {
    if (!matrices_[f] || failed[f]) continue;
    BalanceSystem& matrix = *matrices_[f]->system;
    const BalanceSystem::Load load{false, {}, realArrayOf<Real>(values[f])};
    const Buffer solution = matrix.guess({}, load);
    failed[f] = !matrix.solve(solution, load, goal).hasConverged;
    values[f] = context_.device().template allocate<Real>(count);
    forEachItem(context_, count, StoreCoefficient<Real>{realArrayOf<double>(solution), values[f].as<Real>()});
  }
}

// With W the matrix and f the rates, W·slope = f(start) + time·∂f/∂t and
// W·bend = f(start) + f(start + length·slope) − 2·slope.
template <class Real>
std::pair<Fields, typename Rosenbrock<Real>::Assessment> Rosenbrock<Real>::take(
    double elapsed, double end, Step step, const std::vector<double>& diffusivities,
    const std::vector<double>& balance, int pieces) {
  const ReactionProblem& problem = system_.problem();
  ReactionPasses<Real>& passes = system_.passes();
  const int fieldCount = system_.fieldCount();
  const Fields& rates = step.startRates;
  const double time = step.implicitTime = implicitTimeFor(step.length);
  prepare(elapsed, time, diffusivities);
  const auto eachField = [&](const auto& kernelOf) {
    Fields results;
    for (int f = 0; f < fieldCount; ++f) {
      results.push_back(context_.device().template allocate<Real>(problem.grid.count()));
      forEachItem(context_, problem.grid.count(), kernelOf(f, results[f].as<Real>()));
    }
    return results;
  };
  const auto length = Real(step.length);
  // A step changes a field by about this share, and its bend by the square of that.
  const double change = std::cbrt(std::clamp(problem.method.tolerance, 1e-14, 1e-3));
  std::vector<bool> failed(fieldCount);

  Fields slopes = rates;
  if (problem.model.ratesUseTime || !problem.clock.isSteady()) {
    const double gamma = time / step.length;
    slopes = passes.stage(end, step.start, rates, rates, rates, {0, 0, gamma, 1 - gamma, 0, 0});
  }
  solve(slopes, {change * change / 2}, failed);
  Fields bends = passes.stage(end, step.start, slopes, slopes, rates, {-2, 0, 1, 1, step.length, 0});
  solve(bends, {change / 20}, failed);
  const Fields chords = eachField([&](int f, Real* out) {
    return CombineVectors<Real>{1, slopes[f].as<Real>(), 0.5, bends[f].as<Real>(), out};
  });
  slopes = bends = {};
  const Fields values = eachField([&](int f, Real* out) {
    return CombineVectors<Real>{1, step.start[f].template as<Real>(), length, chords[f].as<Real>(), out};
  });
  system_.hold(end, values);

  Assessment after = passes.assess(end, values, step, {balance});
  // The step and the trapezoidal rule both see the rates only at the ends, so the estimate looks between.
  const double share = 1.0 / std::max(pieces, 2);
  const double ofEnds = (share - 1) / 2;
  Fields unseen = passes.stage(elapsed + share * step.length, step.start, chords, after.rates, rates,
                               {0, ofEnds, share, ofEnds, share * step.length, 0});
  for (int n = 2; n < pieces; ++n) {
    const double ahead = n * share * step.length;
    unseen = passes.stage(elapsed + ahead, step.start, chords, unseen, rates, {0, 1, share, 0, ahead, 0});
  }
  Fields errors = eachField([&](int f, Real* out) {
    return FindDefects<Real>{step.start[f].template as<Real>(),
                             values[f].as<Real>(),
                             rates[f].as<Real>(),
                             after.rates[f].template as<Real>(),
                             unseen[f].as<Real>(),
                             length,
                             out};
  });
  // That is far too large for what is stiff, so the matrix damps it (Hosea and Shampine 1996). This would
  // hide an error where the diffusivity is less than the largest, but the assessment has the least that the
  // true Jacobian could damp it to.
  solve(errors, roughly(), failed);
  for (int f = 0; f < fieldCount; ++f) {
    const double absolute = step.absoluteTolerances.empty() ? 0 : step.absoluteTolerances[f];
    const MeasureErrors<Real> measure{errors[f].as<Real>(), values[f].as<Real>(), absolute > 0 ? absolute : 1,
                                      absolute > 0 ? step.relativeTolerance : 0};
    const double own = reduceItems(context_, volumesOf(problem.grid).ownCount(), measure).value;
    after.errors[f] = std::max(after.errors[f], errorWeight * context_.ranks().largest(own));
    if (failed[f]) after.errors[f] = infinity<double>;
  }
  // A solver that has failed has changed its ways, and later steps must not depend on that.
  if (std::count(failed.begin(), failed.end(), true) > 0) matrices_.clear();
  return {values, std::move(after)};
}

template class Rosenbrock<float>;
template class Rosenbrock<double>;

}  // namespace kinema
