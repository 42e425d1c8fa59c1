#include "reaction/stepping/rosenbrock.h"

#include <cfloat>

#include "balance/mesh/mesh_geometry.h"
#include "linear/vectors.h"
#include "reaction/stepping/rosenbrock_kernels.h"

namespace kinema {
namespace {

/// The matrix is made for a time of about 0.85 steps, which gives errors like those of a Chebyshev step, and
/// damps what is stiff by a third. The time is rounded, so that steps of nearly one length share a matrix.
double implicitTimeFor(double length) {
  return std::exp2(std::round(8 * std::log2(0.85 * length)) / 8);
}

/// The tolerance of one multigrid cycle, which is enough for an estimate.
constexpr double roughly = 0.9;

}  // namespace

template <class Real>
std::vector<double> Rosenbrock<Real>::largestOf(PassKind kind, const std::vector<equations::Id>& coefficients,
                                                double elapsed, const Fields& values) {
  std::vector<double> largest(values.size());
  Fields planes;
  for (std::size_t f = 0; f < coefficients.size(); ++f) {
    if (coefficients[f] == equations::none) continue;
    const equations::Node& node = system_.problem().model.graph[coefficients[f]];
    const bool varies = node.op != equations::Op::Number;
    if (varies && planes.empty()) planes = system_.passes().evaluate(kind, elapsed, values);
    const double found =
        varies ? system_.medium().rangeOf(planes[f], infinity<double>, true).high : node.number;
    if (found > 0 && std::isfinite(found)) largest[f] = found;
  }
  return largest;
}

template <class Real>
ImplicitTransport Rosenbrock<Real>::transportOf(double elapsed, const Fields& values) {
  const equations::Model& model = system_.problem().model;
  return {largestOf(PassKind::Diffusivities, model.diffusivities, elapsed, values),
          largestOf(PassKind::Rigidities, model.rigidities, elapsed, values)};
}

template <class Real>
double Rosenbrock<Real>::largestCapacity() {
  const Buffer factors = system_.conditions().geometry().medium().capacity;
  return system_.problem().balance.capacity *
         (factors ? system_.medium().rangeOf(factors, infinity<double>, true).high : 1);
}

template <class Real>
double Rosenbrock<Real>::stiffnessOf(const ImplicitTransport& transport, double elapsed) {
  const double ofLaplacian = 2 * system_.conditions().fastestExchange(elapsed);
  const double rigidity = *std::max_element(transport.rigidities.begin(), transport.rigidities.end());
  return ofLaplacian * (*std::max_element(transport.diffusivities.begin(), transport.diffusivities.end()) +
                        (rigidity > 0 ? rigidity * largestCapacity() * ofLaplacian : 0));
}

template <class Real>
std::shared_ptr<typename Rosenbrock<Real>::Matrix> Rosenbrock<Real>::matrixFor(int field, double elapsed,
                                                                               double time,
                                                                               double diffusivity) {
  ReactionConditions<Real>& conditions = system_.conditions();
  const Geometry& geometry = conditions.geometry();
  const typename Matrix::Key key{
      time, diffusivity, conditions.hasLines() ? field : -1, conditions.lossesSteadySince(elapsed),
      geometry.grid().mesh ? asMesh(geometry).conductances().couplings.entries : geometry.medium().links};
  for (Factors& factors : factors_) {
    for (std::shared_ptr<Matrix>* known : {&factors.diffusion, &factors.rootOfFourthOrder}) {
      if (*known && (*known)->key == key) return *known;
      if (*known && (*known)->key.time != time) known->reset();  // before another takes its memory
    }
  }
  const auto [diffusing, terms] = conditions.diffusionOf(field, diffusivity, elapsed);
  return std::make_shared<Matrix>(
      Matrix{key, geometry.medium(),
             std::make_unique<BalanceSystem>(conditions.balance(), diffusing, terms, 1 / time)});
}

template <class Real>
void Rosenbrock<Real>::prepare(double elapsed, double time, const ImplicitTransport& transport) {
  factors_.resize(system_.fieldCount());
  for (int f = 0; f < system_.fieldCount(); ++f) {
    const double rigidity = transport.rigidities[f] > 0 ? transport.rigidities[f] * largestCapacity() : 0;
    // A fourth derivative's factor keeps moderate diffusion stable too, and that diffusion may well be
    // backward.
    const bool isCovered = time * std::pow(transport.diffusivities[f], 2) <
                           4 * transport.rigidities[f] * system_.problem().balance.capacity;
    const double diffusivity = isCovered ? 0 : transport.diffusivities[f];
    const bool isStiff = time * 2 * diffusivity * system_.conditions().fastestExchange(elapsed) > 0.1;
    factors_[f].diffusion =
        isStiff || system_.conditions().hasLines() ? matrixFor(f, elapsed, time, diffusivity) : nullptr;
    factors_[f].rootOfFourthOrder =
        rigidity > 0 ? matrixFor(f, elapsed, time, std::sqrt(rigidity / time)) : nullptr;
  }
}

// A fourth derivative's factor is 1 + x², where x is a multiple of minus the Laplacian. With S the inverse of
// 1 + x, which multigrid finds, and q = 2(S − S²), that factor's inverse is S²(1 + q + q² + …). The terms up
// to q² are within an eighth of it, and on the stable side.
template <class Real>
void Rosenbrock<Real>::solve(Fields& values, double tolerance, std::vector<bool>& failed) {
  const std::int64_t count = system_.problem().grid.count();
  const auto combined = [&](Real a, const Buffer& x, Real b, const Buffer& y) {
    Buffer sum = context_.device().template allocate<Real>(count);
    forEachItem(context_, count, CombineVectors<Real>{a, x.as<Real>(), b, y.as<Real>(), sum.as<Real>()});
    return sum;
  };
  for (int f = 0; f < system_.fieldCount(); ++f) {
    const auto solved = [&](const std::shared_ptr<Matrix>& matrix, const Buffer& given, double goal) {
      if (!matrix || failed[f]) return given;
      const BalanceSystem::Load load{false, {}, realArrayOf<Real>(given)};
      const Buffer solution = matrix->system->guess({}, load);
      failed[f] = !matrix->system->solve(solution, load, {goal, goal == roughly ? DBL_MAX : 0}).hasConverged;
      Buffer result = context_.device().template allocate<Real>(count);
      forEachItem(context_, count, StoreCoefficient<Real>{realArrayOf<double>(solution), result.as<Real>()});
      return result;
    };
    const std::shared_ptr<Matrix>& root = factors_[f].rootOfFourthOrder;
    // What the first solve leaves is mostly rough, and the later ones damp that but not its error.
    const Buffer first = solved(root, solved(root, values[f], tolerance / 100), tolerance);
    Buffer sum = first;
    for (int power = 0; power < 2 && root && tolerance != roughly; ++power) {
      const Buffer once = solved(root, sum, tolerance);
      sum = combined(1, first, 1, combined(2, once, -2, solved(root, once, tolerance)));
    }
    values[f] = solved(factors_[f].diffusion, sum, tolerance);
  }
}

// With W the matrix and f the rates, W·slope = f(start) + time·∂f/∂t and
// W·bend = f(start) + f(start + length·slope) − 2·slope.
template <class Real>
std::pair<Fields, typename Rosenbrock<Real>::Assessment> Rosenbrock<Real>::take(
    double elapsed, double end, Step step, const ImplicitTransport& transport, bool solvesReactions,
    const std::vector<double>& balance, int pieces) {
  const ReactionProblem& problem = system_.problem();
  ReactionPasses<Real>& passes = system_.passes();
  const int fieldCount = system_.fieldCount();
  const Fields& rates = step.startRates;
  const double time = step.implicitTime = implicitTimeFor(step.length);
  step.kineticsTime = solvesReactions ? time : 0;
  prepare(elapsed, time, transport);
  const auto eachField = [&](const auto& kernelOf) {
    Fields results;
    for (int f = 0; f < fieldCount; ++f) {
      results.push_back(context_.device().template allocate<Real>(problem.grid.count()));
      forEachItem(context_, problem.grid.count(), kernelOf(f, results[f].as<Real>()));
    }
    system_.endStep(results);
    return results;
  };
  const auto length = Real(step.length);
  // A step changes a field by about this share, and its bend by the square of that.
  const double change = std::cbrt(std::clamp(problem.method.tolerance, 1e-14, 1e-3));
  std::vector<bool> failed(fieldCount);
  const auto solveAll = [&](Fields& given, double tolerance) {
    if (solvesReactions) given = passes.relax(elapsed, step.start, given, time);
    solve(given, tolerance, failed);
  };

  Fields slopes = rates;
  if (problem.model.ratesUseTime || !problem.clock.isSteady()) {
    const double gamma = time / step.length;
    slopes = passes.stage(end, step.start, rates, rates, rates, {0, 0, gamma, 1 - gamma, 0, 0});
  }
  solveAll(slopes, change * change / 2);
  Fields bends = passes.stage(end, step.start, slopes, slopes, rates, {-2, 0, 1, 1, step.length, 0});
  solveAll(bends, change / 20);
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
  solveAll(errors, roughly);
  system_.endStep(errors);
  for (int f = 0; f < fieldCount; ++f) {
    const double absolute = step.absoluteTolerances.empty() ? 0 : step.absoluteTolerances[f];
    const MeasureErrors<Real> measure{errors[f].as<Real>(), values[f].as<Real>(), absolute > 0 ? absolute : 1,
                                      absolute > 0 ? step.relativeTolerance : 0};
    const double own =
        reduceItems(context_, problem.grid.mesh ? volumesOf(problem.grid).ownCount() : problem.grid.count(),
                    measure)
            .value;
    after.errors[f] = std::max(after.errors[f], errorWeight * context_.ranks().largest(own));
    if (failed[f]) after.errors[f] = infinity<double>;
  }
  // A solver that has failed has changed its ways, and later steps must not depend on that.
  if (std::count(failed.begin(), failed.end(), true) > 0) factors_.clear();
  return {values, std::move(after)};
}

template class Rosenbrock<float>;
template class Rosenbrock<double>;

}  // namespace kinema
