#include "reaction/reaction_system.h"

#include <algorithm>

#include "core/error.h"
#include "equations/analysis/structure.h"
#include "grid/field_faces.h"
#include "grid/windows/halo.h"
#include "reaction/gershgorin.h"
#include "reaction/single_limits.h"

namespace kinema {
namespace {

template <class Real>
constexpr double widestScale = sizeof(Real) == 4 ? 1e25 : 1e200;

std::vector<double> sizesOf(const ReactionProgress& progress, double widest) {
  std::vector<double> sizes;
  sizes.reserve(progress.fields.size());
  for (const FieldScale& field : progress.fields)
    sizes.push_back(field.size() > 0 ? std::clamp(field.size(), 1 / widest, widest) : 1 / std::sqrt(widest));
  return sizes;
}

/// Diffusion and decay make no new extreme, so such a field's inflow can be clamped to its initial range.
bool keepsItsRange(const ReactionProblem& problem, int field) {
  const bool hasConditions =
      !problem.conditioned.empty() &&
      problem.balance.hasLine(problem.conditioned[field], [](const auto&) { return true; });
  return !hasConditions && equations::linearRateOf(problem.model, field).value_or(1) <= 0;
}

/// A preset seeds a small share of the samples, which on a coarse mesh may be none. Empty if any field is
/// seeded.
std::string warningOnSeeds(const equations::Model& model, const std::vector<FieldScale>& fields) {
  std::string unseeded;
  for (std::size_t f = 0; f < fields.size(); ++f) {
    if (!equations::startsAtRandom(model, int(f))) continue;
    if (fields[f].low != fields[f].high) return "";
    if (unseeded.empty()) unseeded = model.fields[f];
  }
  if (unseeded.empty()) return "";
  return "The field '" + unseeded +
         "' starts the same everywhere, since its seeding picked none of the mesh's samples. " +
         "Apply Subdivide until it has 10,000 cells, or seed a larger share in its initial value.";
}

/// Adds advice to the warning about divergence. Where the flow converges behind a Zero Gradient inlet, what
/// diffuses back to the inlet is drawn in again.
MediumSource withAdviceOnInlets(const ReactionProblem& problem) {
  MediumSource source = problem.medium;
  bool isOpen = false;
  for (const Axis& window : problem.grid.axes) {
    const Axis& axis = window.whole();
    isOpen |=
        axis.size > 1 && (axis.faces[0] == Boundary::ZeroGradient || axis.faces[1] == Boundary::ZeroGradient);
  }
  for (int f = 0; f < int(problem.model.fields.size()) && isOpen && source.warn; ++f) {
    if (keepsItsRange(problem, f)) continue;
    const std::string advice = " Otherwise make each inlet Fixed Value: at a Zero Gradient one, '" +
                               problem.model.fields[f] + "' may feed on its own growth without limit.";
    source.warn = [warn = source.warn, advice](FlowFault fault, double elapsed, const std::string& text) {
      warn(fault, elapsed, fault == FlowFault::Divergence ? text + advice : text);
    };
    break;
  }
  return source;
}

}  // namespace

template <class Real>
ReactionSystem<Real>::ReactionSystem(Context& context, ReactionProblem problem)
    : context_(context),
      problem_(std::move(problem)),
      medium_(context, problem_.grid, withAdviceOnInlets(problem_),
              problem_.method.scheme && needsLinks(*problem_.method.scheme, problem_.grid)),
      conditions_(context, problem_, medium_),
      passes_(context, problem_, medium_, conditions_) {
  const Grid& grid = problem_.grid;
  if (const std::optional<Scheme> scheme = problem_.method.scheme) {
    advector_ = makeAdvector(*scheme, context, grid, medium_, false);
    if (grid.hasFixedValues() && !grid.hasGhosts()) inlets_.emplace(context, grid);
  }
  const equations::Model& model = problem_.model;
  for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
    if (model.inputs[n].startsAField && problem_.inputs[n])
      medium_.addSolids(problem_.inputs[n], problem_.method.fillValues);
  }
  startFromConditions();
  enter(0);
  checkStartingArrays(medium_, problem_.balance.conditions, std::exchange(problem_.startingArrays, {}),
                      problem_.method.fillValues);
  for (std::size_t n = 0, map = 0; n < model.inputs.size(); ++n) {
    const bool isMap = model.inputs[n].kind == equations::Input::Kind::Array && model.inputs[n].inRates;
    const Buffer& values = isMap ? medium_.maps(0)[map++] : problem_.inputs[n];
    inputRanges_.push_back(values ? medium_.rangeOf(values, infinity<double>, true) : ValueRange());
  }

  inflowRanges_.assign(fieldCount(), {-infinity<Real>, infinity<Real>});
  if (problem_.method.scheme != Scheme::Conservative) return;
  const Fields start = beginStep({0, 0, 0, initialValues(), {}});
  for (int f = 0; f < fieldCount(); ++f) {
    if (!keepsItsRange(problem_, f)) continue;
    const ValueRange range =
        withFixedValues(medium_.rangeOf(start[f], infinity<double>, true), grid, problem_.faces[f]);
    inflowRanges_[f] = {Real(range.low), Real(range.high)};
    if (equations::linearRateOf(model, f) != 0)
      inflowRanges_[f] = {Real(std::min(range.low, 0.0)), Real(std::max(range.high, 0.0))};
  }
}

// Until now, such an input holds the array of the field's name if there is one, which may mark solids.
template <class Real>
void ReactionSystem<Real>::startFromConditions() {
  for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
    const equations::Input& input = problem_.model.inputs[n];
    if (input.kind != equations::Input::Kind::Start) continue;
    if (problem_.inputs[n]) medium_.addSolids(problem_.inputs[n], problem_.method.fillValues);
    problem_.inputs[n] = conditions_.balance().template initialValues<Real>(
        problem_.balance.conditions.indexOf(input.name), problem_.startingArrays);
  }
}

template <class Real>
Fields ReactionSystem<Real>::initialValues() {
  enter(0);
  const equations::Model& model = problem_.model;
  for (std::size_t n = 0; n < model.inputs.size(); ++n) {
    const equations::Input& input = model.inputs[n];
    if (input.kind == equations::Input::Kind::Array && input.inInitialValues && !input.startsAField)
      medium_.refuseFillValues(problem_.inputs[n], input.name, problem_.method.fillValues);
  }
  Fields values(fieldCount());
  Fields computed;
  for (int f = 0; f < fieldCount(); ++f) {
    const equations::Node& start = model.graph[model.initialValues[f]];
    const bool isArray =
        start.op == equations::Op::Input && model.inputs[start.index].kind == equations::Input::Kind::Array;
    if (!isArray && computed.empty()) endStep(computed = passes_.initialValues());
    values[f] = isArray ? problem_.inputs[start.index] : computed[f];
  }
  if (const int f = firstNotFinite(values); f >= 0) {
    const std::string subject = "initial value of '" + model.fields[f] + "'";
    if (sizeof(Real) == 4) throw NeedsDouble{"the " + subject + " is not finite in Single"};
    medium_.refuse(values[f], "The " + subject, false);
  }
  return values;
}

template <class Real>
const InputInterval& ReactionSystem<Real>::enter(double elapsed) {
  interval_ = problem_.clock.intervalAfter(elapsed);
  const bool hadFlowBounds = std::exchange(hasFlowBounds_, false);
  if (medium_.enter(interval_) || !hadFlowBounds) {
    std::size_t map = 0;
    for (const equations::Input& input : problem_.model.inputs) {
      if (input.kind != equations::Input::Kind::Array || !input.inRates) continue;
      medium_.refuseFillValues(medium_.maps(0)[map], input.name, problem_.method.fillValues);
      if (interval_.second != interval_.first)
        medium_.refuseFillValues(medium_.maps(1)[map], input.name, problem_.method.fillValues);
      ++map;
    }
    checkMaps(medium_, problem_.balance, problem_.method.fillValues);
    if (advector_) {
      flowBounds_ = advector_->findStepBounds(1);
      advector_->reviewFlow(interval_.begin, problem_.method.duration);
      // Fluid must not jump past a sample that feeds it.
      if (conditions_.hasLines())
        flowBounds_.preferred = std::min(flowBounds_.preferred, flowBounds_.crossing);
      // The halo is only as wide as the preferred step reaches.
      if (!usesSweeps(problem_.method.scheme)) flowBounds_.longest = flowBounds_.preferred;
    }
  }
  hasFlowBounds_ = true;
  const ForcingTimes::Stretch stretch = problem_.forcing.stretchAfter(elapsed);
  conditions_.enter(interval_, stretch);
  passes_.enter(interval_);
  smooth_ = {std::max(interval_.begin, stretch.begin), std::min(interval_.end, stretch.end)};
  return smooth_;
}

template <class Real>
Fields ReactionSystem<Real>::beginStep(const State& state) {
  Fields values = state.buffers;
  const bool pins = pinsFacesAt(problem_.grid, state, interval_);
  for (int f = 0; f < fieldCount() && pins; ++f) {
    values[f] = withPinnedFaces<Real>(context_, problem_.grid, values[f], medium_.links(), problem_.faces[f]);
  }
  if (conditions_.hasLines() && (state.steps == 0 || state.elapsed == smooth_.begin)) {
    for (Buffer& field : values) field = context_.device().duplicate(field);
    conditions_.hold(state.elapsed, values);
  }
  return values;
}

template <class Real>
void ReactionSystem<Real>::hold(double elapsed, const Fields& values) {
  if (conditions_.change()) conditions_.hold(elapsed, values);
}

template <class Real>
std::vector<FieldReport> ReactionSystem<Real>::reports(const State& state) {
  const bool diffuses = conditions_.reportsDiffusion();
  const Fields rates =
      diffuses ? passes_.evaluate(PassKind::FreeRates, state.elapsed, state.buffers) : Fields(fieldCount());
  const Fields diffusivities =
      diffuses ? passes_.evaluate(PassKind::Diffusivities, state.elapsed, state.buffers) : rates;
  std::vector<FieldReport> reports;
  reports.reserve(fieldCount());
  std::vector<Buffer> standIns;
  for (int f = 0; f < fieldCount(); ++f) {
    const bool standsIn = diffuses && problem_.model.standInsAtFaces[2 * f] != equations::none;
    if (standsIn && standIns.empty())
      standIns = passes_.evaluate(PassKind::StandInsAtFaces, state.elapsed, state.buffers);
    reports.push_back(conditions_.report(f, state.elapsed, state.buffers[f], rates[f],
                                         standsIn ? standIns[2 * f] : state.buffers[f],
                                         standsIn ? standIns[2 * f + 1] : diffusivities[f]));
  }
  return reports;
}

template <class Real>
std::vector<Buffer> ReactionSystem<Real>::outputs(const State& state) {
  if (problem_.model.outputs.empty()) return {};
  std::vector<Buffer> values = passes_.evaluate(PassKind::Outputs, state.elapsed, state.buffers);
  endStep(values);
  return values;
}

// A coefficient that depends on a field may dip below 0 by a step's error, as the u of diffuse(u, u) does at
// a front. That is no cause for an error.
template <class Real>
void ReactionSystem<Real>::checkPosedness(double elapsed, const Fields& values) {
  const equations::Model& model = problem_.model;
  const double duration = problem_.method.duration;
  std::vector<Buffer> planes;
  std::size_t plane = 0;
  for (const auto [field, rate] : model.rippleGrowths) {
    bool grows = model.graph[rate].number > 0;
    if (model.graph[rate].op != equations::Op::Number) {
      if (planes.empty()) planes = passes_.evaluate(PassKind::Ripples, elapsed, values);
      const ValueRange range = medium_.rangeOf(planes[plane++], infinity<double>, true);
      grows = range.high * duration > 1 &&
              range.high > -range.low * (equations::evolvingNodes(model.graph)[rate] ? 0.1 : 1e-3);
    }
    if (!grows || duration == 0) continue;
    throw Error("The equation of '", model.fields[field], "' is ill posed at time ",
                problem_.method.startTime + elapsed,
                ": the finer a ripple is, the faster it grows, as in backward diffusion. Check the sign of "
                "its highest "
                "derivative. Diffusion is +laplacian(u) with a factor that is nowhere negative, which "
                "max(factor, 0) ensures, and "
                "-laplacian(laplacian(u)) damps what a negative one would grow.");
  }
}

template <class Real>
Fields ReactionSystem<Real>::carry(Fields values, double elapsed, double length, Turn turn,
                                   std::int64_t number) {
  if (!advector_) return values;
  const double weight = interval_.weightAt(elapsed + length / 2);
  const Velocity velocity = medium_.velocityAt(weight);
  const Buffer& links = medium_.links();
  advector_->beginStep({velocity, velocity, weight}, links, {length, length, number});
  for (int f = 0; f < fieldCount(); ++f) {
    const bool leads = inlets_ && turn == Turn::AfterReaction;
    if (leads) values[f] = inlets_->withInletsAhead(velocity, links.as<Links>(), length, values[f]);
    const bool tookInlets = advector_->takeInlets(conditions_.inletsOf(f, elapsed, length));
    const Buffer before = std::exchange(
        values[f], advector_->carry(values[f], facesIn<Real>(problem_.faces[f]), inflowRanges_[f]));
    conditions_.admit(f, elapsed, length, tookInlets ? Buffer() : before, values[f]);
    if (leads)
      values[f] = withPinnedFaces<Real>(context_, problem_.grid, values[f], links, problem_.faces[f]);
  }
  advector_->endStep();
  refreshHalos(context_, problem_.grid, values);
  return values;
}

template <class Real>
void ReactionSystem<Real>::endStep(const Fields& values) {
  for (const Buffer& field : values) repeatEnds(context_, problem_.grid, field);
}

template <class Real>
Fields ReactionSystem<Real>::review(const State& state, const Fields& values,
                                    std::optional<double> acceptableStiffness, ReactionProgress& progress) {
  std::vector<FieldScale> fields = progress.fields;
  fields.resize(fieldCount());
  std::vector<double> sizes;
  for (int f = 0; f < fieldCount(); ++f) {
    const ValueRange found = medium_.rangeOf(values[f], infinity<double>, true);
    if (found.hasMissing || found.hasInfinite) return {};
    const ValueRange held = withFixedValues(found, problem_.grid, problem_.faces[f]);
    fields[f] = {found.low, found.high, std::min(fields[f].lowest, held.low),
                 std::max(fields[f].highest, held.high)};
    sizes.push_back(fields[f].size());
  }
  checkPosedness(state.elapsed, values);
  const double time = std::abs(problem_.method.startTime + state.elapsed);
  auto found = passes_.assess(state.elapsed, values, {sizes, 1, 1, time});
  for (int f = 0; f < fieldCount(); ++f) {
    fields[f].fastest = found.errors[f];
    fields[f].roundOff = found.sensitivities[f];
  }
  progress.fields = fields;
  if (problem_.grid.mesh && state.steps == 0) progress.warning = warningOnSeeds(problem_.model, fields);
  // The fields' sizes are a first guess at the balanced scales, and make the bound independent of the units.
  if (acceptableStiffness && std::count(sizes.begin(), sizes.end(), 0) == 0 &&
      gershgorinBound(found.sensitivities, sizes) <= *acceptableStiffness) {
    progress.balance = sizes;
    progress.stiffness = gershgorinBound(found.sensitivities, sizes);
  } else if (acceptableStiffness) {
    balance(state.elapsed, values, *acceptableStiffness, progress);
  }
  if constexpr (sizeof(Real) == 4) {
    SingleShortfall shortfall =
        shortfallOfSingle(problem_, inputRanges_, progress, state.elapsed, double(state.steps));
    if (shortfall.kind > progress.shortfall.kind) progress.shortfall = std::move(shortfall);
  }
  return std::move(found.rates);
}

template <class Real>
double ReactionSystem<Real>::boundUnder(double elapsed, const Fields& values,
                                        const Disturbance& disturbance) {
  return gershgorinBound(passes_.assess(elapsed, values, disturbance).sensitivities, disturbance.scales);
}

template <class Real>
void ReactionSystem<Real>::rescale(double elapsed, const Fields& values, double acceptableStiffness,
                                   Disturbance& disturbance) {
  const std::vector<double> sizes = disturbance.scales;
  std::vector<std::vector<double>> slopes(fieldCount(), std::vector<double>(fieldCount()));
  for (int g = 0; g < fieldCount() && fieldCount() > 1; ++g) {
    disturbance.scales.assign(fieldCount(), 0);
    disturbance.scales[g] = sizes[g];
    const std::vector<double> moves = passes_.assess(elapsed, values, disturbance).sensitivities;
    for (int f = 0; f < fieldCount(); ++f) slopes[f][g] = moves[f] / sizes[g];
  }
  disturbance.scales = balancedScales(slopes, sizes, acceptableStiffness, widestScale<Real>);
}

template <class Real>
void ReactionSystem<Real>::balance(double elapsed, const Fields& values, double acceptableStiffness,
                                   ReactionProgress& progress) {
  Disturbance disturbance{sizesOf(progress, widestScale<Real>)};
  rescale(elapsed, values, acceptableStiffness, disturbance);
  progress.balance = disturbance.scales;
  progress.stiffness = boundUnder(elapsed, values, disturbance);
}

template <class Real>
double ReactionSystem<Real>::stiffnessOfReactions(double elapsed, const Fields& values,
                                                  double acceptableStiffness,
                                                  const ReactionProgress& progress) {
  Disturbance disturbance{sizesOf(progress, widestScale<Real>)};
  disturbance.isLocal = true;
  const double bound = boundUnder(elapsed, values, disturbance);
  if (bound <= acceptableStiffness || fieldCount() == 1) return bound;
  rescale(elapsed, values, acceptableStiffness, disturbance);
  return std::min(bound, boundUnder(elapsed, values, disturbance));
}

// A derivative's weights add up to 0, so twice the neighbours' stand for all of them.
template <class Real>
double ReactionSystem<Real>::stiffnessOfTransport(double elapsed, const Fields& values,
                                                  const ReactionProgress& progress, bool isOfSums) {
  return boundUnder(elapsed, values, {progress.balance, 0, 2, 0, isOfSums});
}

template <class Real>
int ReactionSystem<Real>::firstNotFinite(const Fields& values) const {
  for (int f = 0; f < int(values.size()); ++f) {
    const ValueRange found = medium_.rangeOf(values[f], infinity<double>, true);
    if (found.hasMissing || found.hasInfinite) return f;
  }
  return -1;
}

template class ReactionSystem<float>;
template class ReactionSystem<double>;

}  // namespace kinema
