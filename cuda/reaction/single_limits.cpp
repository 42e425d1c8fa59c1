#include "reaction/single_limits.h"

#include <cfloat>

#include "core/error.h"
#include "equations/analysis/float_range.h"
#include "volumes/control_volumes.h"

namespace kinema {
namespace {

using namespace equations;

double finestSpacing(const Grid& grid) {
  if (grid.mesh) return grid.mesh->finestSpacing();
  double finest = infinity<double>;
  for (const Axis& axis : grid.axes) {
    if (axis.whole().size > 1) finest = std::min(finest, axis.unitLength);
  }
  return std::isfinite(finest) ? finest : 1;
}

/// The most that each root loses to a float's range, with the fields and the inputs at their lowest or their
/// highest.
std::vector<double> lostAtExtremes(const ReactionProblem& problem, const std::vector<Id>& roots,
                                   const std::vector<FieldScale>& fields,
                                   const std::vector<ValueRange>& inputs, double elapsed) {
  std::vector<double> most(roots.size());
  for (const int corner : {0, 1, 2, 3}) {
    Probe probe{{}, {}, problem.method.startTime + elapsed, finestSpacing(problem.grid)};
    for (const FieldScale& field : fields) probe.fields.push_back(corner % 2 == 0 ? field.low : field.high);
    for (const ValueRange& input : inputs) probe.inputs.push_back(corner < 2 ? input.low : input.high);
    const std::vector<double> lost = lostToFloatRange(problem.model, roots, probe);
    for (std::size_t n = 0; n < most.size(); ++n) most[n] = std::max(most[n], lost[n]);
  }
  return most;
}

bool losesToRounding(const FieldScale& field, double duration, const ReactionProgress& progress,
                     double elapsed, double steps) {
  const double rate = std::max(0.0, field.fastest - 2 * FLT_EPSILON * field.roundOff);
  // How much the field has changed, or soon will. Early on, its rate may only just be leaving 0.
  const double ahead = elapsed > 0 ? duration * std::max(1.0, 0.1 * duration / elapsed) : duration;
  const double change = std::min(std::max(field.span(), rate * ahead),
                                 std::max(field.peak(), rate * std::min(duration, 1 / progress.stiffness)));
  if (change == 0) return false;
  const double rounding = FLT_EPSILON * field.size();
  if (16 * rounding + field.noise(FLT_EPSILON, progress.step, progress.stages) > 1e-4 * change) return true;
  // Small increments round the same way at every step, so their errors add up. That matters most for a field
  // with a large offset, which other rates subtract again.
  const double tolerable = 1e-3 * std::min(1.0, 5 * change / field.size());
  return progress.step * field.fastest < rounding / tolerable && steps * rounding / 2 > tolerable * change;
}

}  // namespace

std::string whyProblemNeedsDouble(const ReactionProblem& problem, const std::array<double, 3>& reach) {
  if (std::string reason = whyNumbersNeedDouble(problem.model); !reason.empty()) return reason;
  const ReactionMethod& method = problem.method;
  if (!isSafeFloat(method.duration) || !isSafeFloat(1e-9 * method.duration))
    return "Duration is beyond the range of Single";
  for (const double tolerance : method.absoluteTolerances) {
    if (!isSafeFloat(tolerance)) return "AbsoluteTolerance is beyond the range of Single";
  }
  for (const FaceValues<double>& faces : problem.faces) {
    for (const auto& values : faces.value) {
      if (!isSafeFloat(values[0]) || !isSafeFloat(values[1]))
        return "BoundaryValues is beyond the range of Single";
    }
  }
  if (problem.model.ratesUseTime && FLT_EPSILON * std::abs(method.startTime) > 1e-5 * method.duration &&
      method.duration > 0) {
    return "Single cannot tell the run's times apart so far from 0";
  }
  const double spacing = finestSpacing(problem.grid);
  // A few slivers need only be told apart.
  const double resolution = problem.grid.mesh
                                ? std::min(1e-3 * volumesOf(problem.grid).cells().spacing(), spacing / 4)
                                : 1e-3 * spacing;
  for (const Input& input : problem.model.inputs) {
    if (input.kind == Input::Kind::Coordinate && (input.inRates || input.inInitialValues) &&
        FLT_EPSILON * reach[input.index] > resolution) {
      return "Single cannot tell the samples' coordinates apart so far from 0";
    }
  }
  return isSafeFloat(std::pow(spacing, -2)) ? "" : "the spacing is beyond the range of Single";
}

SingleShortfall shortfallOfSingle(const ReactionProblem& problem, const std::vector<ValueRange>& inputs,
                                  const ReactionProgress& progress, double elapsed, double steps) {
  const Model& model = problem.model;
  const double duration = problem.method.duration;
  const std::vector<double> lost = lostAtExtremes(problem, model.rates, progress.fields, inputs, elapsed);
  const std::vector<double> lostAtStart =
      steps == 0 ? lostAtExtremes(problem, model.initialValues, progress.fields, inputs, 0) : lost;
  SingleShortfall worst;
  for (std::size_t f = 0; f < lost.size(); ++f) {
    const FieldScale& field = progress.fields[f];
    const auto note = [&](SingleShortfall::Kind kind, const char* fault) {
      if (kind > worst.kind) worst = {kind, concat("the field '", model.fields[f], "' ", fault)};
    };
    const bool isLost = lost[f] * duration > 1e-5 * std::max(field.peak(), field.fastest * duration) ||
                        (steps == 0 && lostAtStart[f] > 1e-5 * field.peak());
    if (isLost || !isSafeFloat(field.peak()) || !(field.fastest < largestSafeFloat))
      note(SingleShortfall::Fatal, "needs numbers beyond the range of Single");
    if (losesToRounding(field, duration, progress, elapsed, steps))
      note(SingleShortfall::Rounding, "changes by little more than Single's rounding");
    // A field that underflowed could never grow again.
    if (field.peak() > 0 && field.size() < smallestSafeFloat)
      note(field.peak() < 1e6 * smallestSafeFloat ? SingleShortfall::Fatal : SingleShortfall::Precaution,
           "falls below the range of Single");
  }
  return worst;
}

}  // namespace kinema
