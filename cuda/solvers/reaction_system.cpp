#include "solvers/reaction_system.h"

#include <algorithm>

#include "runtime/error.h"
#include "solvers/field_faces.h"
#include "solvers/halo.h"

namespace kinema {
namespace {

template <class Real>
void refuseFillValues(const Medium<Real>& medium, const Buffer& values, const std::string& name) {
  const ValueSurvey found = medium.survey(values, infinity<double>, true);
  if (std::max(found.high, -found.low) < smallestFillValue) return;
  throw Error(
      "The array '", name, "' holds a fill value (1e20 or more in magnitude) where there is no solid. ",
      "Choose a Mask that is 0 there, or replace it; if the value is real, change the array's units.");
}

}  // namespace

template <class Real>
ReactionSystem<Real>::ReactionSystem(Context& context, ReactionProblem problem)
    : context_(context),
      problem_(std::move(problem)),
      medium_(context, problem_.grid, problem_.medium, false),
      passes_(context, problem_, medium_) {
  if (problem_.method.hasVelocity)
    advector_ = makeConservativeAdvector(context, problem_.grid, medium_, false);
  const double fillFrom = problem_.method.masksFillValues ? smallestFillValue : infinity<double>;
  for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
    const Buffer& values = problem_.inputs[n];
    if (problem_.model.inputs[n].startsAField && values &&
        medium_.survey(values, fillFrom, false).hasMissing) {
      medium_.addSolids(values, fillFrom);
    }
  }
}

template <class Real>
State ReactionSystem<Real>::initialState() {
  enter(0);
  const equations::Model& model = problem_.model;
  for (std::size_t n = 0; n < model.inputs.size(); ++n) {
    const equations::Input& input = model.inputs[n];
    if (input.kind == equations::Input::Kind::Array && input.inInitialValues && !input.startsAField)
      refuseFillValues(medium_, problem_.inputs[n], input.name);
  }
  State state;
  state.buffers.resize(fieldCount());
  Fields computed;
  for (int f = 0; f < fieldCount(); ++f) {
    const equations::Node& start = model.graph[model.initialValues[f]];
    const bool isArray =
        start.op == equations::Op::Input && model.inputs[start.index].kind == equations::Input::Kind::Array;
    if (!isArray && computed.empty()) endStep(computed = passes_.initialValues());
    state.buffers[f] = isArray ? problem_.inputs[start.index] : computed[f];
  }
  if (const int f = firstNotFinite(state.buffers); f >= 0) {
    medium_.refuse(state.buffers[f], "The initial value of '" + model.fields[f] + "'", false);
  }
  return state;
}

template <class Real>
const InputInterval& ReactionSystem<Real>::enter(double elapsed) {
  interval_ = problem_.clock.intervalAfter(elapsed);
  const bool hadFlowBounds = std::exchange(hasFlowBounds_, false);
  if (medium_.enter(interval_) || !hadFlowBounds) {
    std::size_t map = 0;
    for (const equations::Input& input : problem_.model.inputs) {
      if (input.kind != equations::Input::Kind::Array || !input.inRates) continue;
      refuseFillValues(medium_, medium_.maps(0)[map], input.name);
      if (interval_.second != interval_.first) refuseFillValues(medium_, medium_.maps(1)[map], input.name);
      ++map;
    }
    if (advector_) flowBounds_ = advector_->surveyFlow(1);
  }
  hasFlowBounds_ = true;
  passes_.enter(interval_);
  return interval_;
}

template <class Real>
Fields ReactionSystem<Real>::beginStep(const State& state) {
  Fields values = state.buffers;
  const bool pins = pinsFacesAt(problem_.grid, state, interval_);
  for (int f = 0; f < fieldCount() && pins; ++f) {
    values[f] = withPinnedFaces<Real>(context_, problem_.grid, values[f], medium_.links(), problem_.faces[f]);
  }
  return values;
}

template <class Real>
Fields ReactionSystem<Real>::carry(Fields values, double elapsed, double length, std::int64_t turn) {
  if (!advector_) return values;
  advector_->beginStep(medium_.velocityAt(interval_.weightAt(elapsed + length / 2)), medium_.links(), length,
                       false, turn);
  for (int f = 0; f < fieldCount(); ++f)
    values[f] = advector_->carry(values[f], facesIn<Real>(problem_.faces[f]));
  advector_->endStep();
  refreshHalos(context_, problem_.grid, values);
  return values;
}

template <class Real>
void ReactionSystem<Real>::endStep(const Fields& values) {
  for (const Buffer& field : values) repeatEnds(context_, problem_.grid, field);
}

// Gershgorin's bound holds however the fields are scaled, but fields in very different units make it loose.
// Rescaling each by its sensitivity is a damped power iteration toward the scales that make it tightest.
template <class Real>
double ReactionSystem<Real>::stiffness(double elapsed, const Fields& values,
                                       const std::vector<double>& sensitivities, double goodEnough) {
  std::vector<double> moves = sensitivities;
  std::vector<double> scales(fieldCount(), 1);
  double bound = *std::max_element(moves.begin(), moves.end());
  for (int round = 0; round < 8 && bound > goodEnough && fieldCount() > 1; ++round) {
    for (int f = 0; f < fieldCount(); ++f) {
      scales[f] = std::max(1e-24, scales[f] * std::sqrt(std::max(moves[f] / (scales[f] * bound), 1e-12)));
    }
    moves = passes_.assess(elapsed, values, values, values, 0, {scales}).sensitivities;
    double tighter = 0;
    for (int f = 0; f < fieldCount(); ++f) tighter = std::max(tighter, moves[f] / scales[f]);
    if (tighter > 0.7 * bound) return std::min(bound, tighter);
    bound = tighter;
  }
  return bound;
}

template <class Real>
int ReactionSystem<Real>::firstNotFinite(const Fields& values) const {
  for (int f = 0; f < fieldCount(); ++f) {
    const ValueSurvey found = medium_.survey(values[f], infinity<double>, true);
    if (found.hasMissing || found.hasInfinite) return f;
  }
  return -1;
}

template class ReactionSystem<float>;
template class ReactionSystem<double>;

}  // namespace kinema
