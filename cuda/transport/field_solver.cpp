#include "transport/field_solver.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace kinema {
namespace {

/// Fewer super-steps than this would cost accuracy; more would cost passes.
constexpr double fewestDiffusingSteps = 16;
/// The most plain steps that are taken at once, since an abort loses them all.
constexpr int mostRepeats = 48;

}  // namespace

template <class Real>
FieldSolver<Real>::FieldSolver(Context& context, FieldProblem problem)
    : method_(problem.method), clock_(std::move(problem.clock)), forcing_(std::move(problem.forcing)) {
  for (FieldGroup& group : problem.groups) {
    steppers_.push_back(std::make_unique<FieldStepper<Real>>(context, std::move(group), method_, forcing_,
                                                             !clock_.isSteady()));
  }
}

template <class Real>
void FieldSolver<Real>::setDuration(double duration) {
  if (std::exchange(method_.duration, duration) != duration && plan_) checkLength(*plan_);
}

template <class Real>
State FieldSolver<Real>::initialState() {
  State state;
  state.lastStep = std::min(planAfter(0).step, std::abs(method_.duration));
  for (const auto& stepper : steppers_) {
    stepper->removeOffsets();
    for (const Field& field : stepper->group().fields) state.buffers.push_back(field.initial);
  }
  return state;
}

template <class Real>
const typename FieldSolver<Real>::Plan& FieldSolver<Real>::planAfter(double elapsed) {
  const InputInterval ofInput = clock_.intervalAfter(elapsed);
  const ForcingTimes::Stretch stretch = forcing_.stretchAfter(elapsed);
  const InputInterval interval{std::max(ofInput.begin, stretch.begin), std::min(ofInput.end, stretch.end)};
  if (plan_ && plan_->crosses(interval)) return *plan_;
  plan_.reset();
  StepBounds bounds;
  for (const auto& stepper : steppers_) {
    const StepBounds own = stepper->enter(ofInput, stretch);
    bounds = {std::min(bounds.preferred, own.preferred), std::min(bounds.longest, own.longest)};
  }
  const Plan plan{{interval, chooseStep(interval, bounds)},
                  method_.timeStep > 0 && method_.timeStep <= bounds.longest};
  checkLength(plan);
  return plan_.emplace(plan);
}

template <class Real>
double FieldSolver<Real>::chooseStep(const InputInterval& interval, const StepBounds& bounds) const {
  const double duration = std::abs(method_.duration);
  const double length = interval.end - interval.begin;
  double wanted = method_.timeStep;
  if (wanted == 0) {
    wanted = bounds.preferred;
    const bool diffuses =
        std::any_of(steppers_.begin(), steppers_.end(), [](const auto& s) { return s->diffuses(); });
    if (diffuses && duration > 0) wanted = std::min(wanted, duration / fewestDiffusingSteps);
    const double stepsPerFrame = std::round(duration / wanted / usualFrames);
    if (clock_.isSteady() && !usesSweeps(method_.scheme) && stepsPerFrame >= 1) {
      wanted = duration / (stepsPerFrame * usualFrames);
    }
  }
  // Times from files are often rounded to Single, which must not double the steps between them.
  if (std::isfinite(length)) wanted = length / piecesOf(length, wanted, 1e-4);
  return std::isfinite(wanted) ? wanted / piecesOf(wanted, bounds.longest, 1e-6) : wanted;
}

template <class Real>
void FieldSolver<Real>::checkLength(const Plan& plan) const {
  const double duration = std::abs(method_.duration);
  if (duration == 0) return;
  checkStepCount(clock_.intervalsWithin(duration),
                 "each of the input's time steps takes one, every time round");
  const double step = std::min(plan.step, duration);
  // An interval that is only a sliver says nothing about the rest of the run.
  const bool isOneStep = plan.interval.begin + 1.5 * step > plan.interval.end;
  const double steps = isOneStep ? 1 : (duration - plan.interval.begin) / step;
  checkStepCount(steps, plan.userChoseStep
                            ? concat("TimeStep is only ", method_.timeStep)
                            : concat(forcing_.isSteady() && method_.scheme ? "the fastest flow"
                                                                           : "the fastest flow or growth",
                                     " allows steps of only ", step));
  for (const auto& stepper : steppers_) {
    checkStepCount(steps * stepper->passesFor(step), "Diffusivity is very large for this spacing and time");
  }
}

template <class Real>
double FieldSolver<Real>::stepEnd(const State& state) {
  return planAfter(state.elapsed).endOfStepFrom(state.elapsed);
}

template <class Real>
State FieldSolver<Real>::advance(const State& state, double limit) {
  const Plan& plan = planAfter(state.elapsed);
  const double before = plan.stepsBefore(state.elapsed);
  int most = mostRepeats;
  for (const auto& stepper : steppers_) most = std::min(most, stepper->stepsAtOnce(plan.step));
  int count = 1;
  while (count < most && plan.endOfSteps(before + count) < plan.interval.end &&
         plan.endOfSteps(before + count + 1) <= limit + stepSlack * plan.step / 2)
    ++count;
  State next = step(state, plan.step, count);
  next.elapsed = plan.endOfSteps(before + count);
  return next;
}

template <class Real>
State FieldSolver<Real>::partialStep(const State& state, double elapsed) {
  planAfter(state.elapsed);
  State next = step(state, elapsed - state.elapsed);
  next.elapsed = elapsed;
  return next;
}

template <class Real>
State FieldSolver<Real>::step(const State& state, double length, int repeats) {
  State next = state;
  Buffer* values = next.buffers.data();
  for (const auto& stepper : steppers_) {
    stepper->step({state, *plan_, length, repeats}, values);
    values += stepper->group().fields.size();
  }
  next.steps += repeats;
  next.lastStep = std::isfinite(plan_->step) ? plan_->step : length;
  return next;
}

template <class Real>
std::vector<Buffer> FieldSolver<Real>::fieldsOf(const State& state) const {
  std::vector<Buffer> fields;
  for (const auto& stepper : steppers_) {
    const Buffer* values = state.buffers.data() + fields.size();
    stepper->checkFinite(values);
    for (int n = 0; n < int(stepper->group().fields.size()); ++n)
      fields.push_back(stepper->withOffsetRestored(n, values[n]));
  }
  return fields;
}

template <class Real>
void FieldSolver<Real>::enterFrame(double elapsed) {
  planAfter(std::min(clock_.justBefore(elapsed), forcing_.justBefore(elapsed)));
}

template <class Real>
std::vector<FieldReport> FieldSolver<Real>::reportsOf(const State& state, const std::vector<Buffer>& fields) {
  enterFrame(state.elapsed);
  std::vector<FieldReport> reports;
  for (const auto& stepper : steppers_) {
    for (int n = 0; n < int(stepper->group().fields.size()); ++n)
      reports.push_back(
          stepper->report(n, state.buffers[reports.size()], fields[reports.size()], state.elapsed));
  }
  return reports;
}

template <class Real>
std::string FieldSolver<Real>::unmatchedPlace() const {
  for (const auto& stepper : steppers_) {
    if (std::string warning = stepper->unmatchedPlace(); !warning.empty()) return warning;
  }
  return "";
}

template <class Real>
std::vector<Buffer> FieldSolver<Real>::linksAt(double elapsed) {
  enterFrame(elapsed);
  std::vector<Buffer> links;
  links.reserve(steppers_.size());
  for (const auto& stepper : steppers_) links.push_back(stepper->links());
  return links;
}

template <class Real>
std::string FieldSolver<Real>::fieldLosingPrecision(const State& state) const {
  const Buffer* values = state.buffers.data();
  for (const auto& stepper : steppers_) {
    if (std::string name = stepper->fieldLosingPrecision(double(state.steps), values); !name.empty())
      return name;
    values += stepper->group().fields.size();
  }
  return "";
}

template class FieldSolver<float>;
template class FieldSolver<double>;

}  // namespace kinema
