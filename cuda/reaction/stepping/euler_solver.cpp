#include <algorithm>

#include "core/error.h"
#include "reaction/reaction_solver.h"
#include "reaction/single_limits.h"
#include "time/step_lengths.h"
#include "volumes/control_volumes.h"

namespace kinema {
namespace {

/// The most steps between two checks that the fields are still finite.
constexpr int mostStepsUnchecked = 256;

/// Whether stability is checked after this many steps: at 16, 32, 64 and 128, and then at every 256th.
bool checksStability(std::int64_t steps) {
  return steps % mostStepsUnchecked == 0 || (steps >= 16 && (steps & (steps - 1)) == 0);
}

template <class Real>
class EulerSolver final : public Simulation {
public:
  explicit EulerSolver(ReactionSystem<Real>& system) : system_(system), method_(system.problem().method) {}

  State initialState() override {
    State state;
    state.buffers = system_.initialValues();
    ReactionProgress progress;
    progress.step = method_.timeStep > 0 ? method_.timeStep : method_.duration / 1000;
    const Fields values = system_.beginStep(state);
    const Fields rates = system_.review(state, values, 1 / progress.step, progress);
    if (method_.duration > 0) state.lastStep = progress.step = chooseStep(values, rates, progress);
    progress.drift.resize(system_.fieldCount());
    state.details = std::move(progress);
    return state;
  }

  double stepEnd(const State& state) override { return planAfter(state).endOfStepFrom(state.elapsed); }

  State advance(const State& state, double limit) override {
    const EqualSteps plan = planAfter(state);
    const double done = plan.stepsBefore(state.elapsed);
    int count = 1;
    while (!checksStability(state.steps + count) && plan.endOfSteps(done + count) < plan.interval.end &&
           plan.endOfSteps(done + count + 1) - stepSlack * plan.step <= limit) {
      ++count;
    }
    State next = take(state, plan, count);
    if (checksStability(next.steps) || isAtEnd(next) ? review(next) : isFinite(next)) return next;
    // Repeat the steps one at a time: which step is reported as failing must not depend on how many were
    // taken together.
    for (State last = state;; last = next) {
      next = take(last, planAfter(last), 1);
      if (isFinite(next)) continue;
      if (last.steps > state.steps) return last;
      refuse(next);
    }
  }

  State partialStep(const State& state, double elapsed) override {
    const double wholeStep = planAfter(state).step;
    State next{elapsed, state.steps + 1, state.lastStep, system_.beginStep(state), state.details};
    next.buffers = step(next.buffers, {state.elapsed}, elapsed - state.elapsed, wholeStep, state.steps);
    system_.endStep(next.buffers);
    if (!(isAtEnd(next) ? review(next) : isFinite(next))) refuse(next);
    return next;
  }

private:
  /// The stability limit on the step times the stiffness.
  static constexpr double stableUpTo = 2.001;

  static double largestOf(const std::vector<double>& values) {
    return *std::max_element(values.begin(), values.end());
  }

  /// For each field, the change in one step and that step's error. Both carry the factor 0.8 of the error
  /// estimate in ReactionPasses::assess.
  struct TrialStep {
    std::vector<double> changes;
    std::vector<double> errors;

    /// The step's length times the fastest rate that it really excites. It is 0 if no change is over `noise`.
    double stiffness(double noise) const {
      return largestOf(errors) == 0 || largestOf(changes) < noise
                 ? 0
                 : 2 * largestOf(errors) / largestOf(changes);
    }
  };

  TrialStep tryStep(double elapsed, const Fields& values, const Fields& rates, double step) {
    ReactionPasses<Real>& passes = system_.passes();
    const std::vector<double> ones(system_.fieldCount(), 1);
    const Fields next = passes.euler({elapsed}, values, step);
    return {passes.assess(elapsed, next, {values, rates, 0}, {ones}).errors,
            passes.assess(elapsed, next, {values, rates, step}, {ones}).errors};
  }

  // The stiffness bound of the spatial derivatives is sharp. The bound of the reactions is not, and would
  // shorten the steps of published runs, so it is applied only where a trial step confirms it.
  double chooseStep(const Fields& values, const Fields& rates, ReactionProgress& progress) {
    double step = progress.step;
    const double stiffness = progress.stiffness;
    const double ofDerivatives = system_.stiffnessOfTransport(0, values, progress);
    // At the derivatives' stability limit the least reaction makes a step unstable, but too slowly for a
    // trial step to show it.
    const bool leavesNoRoom = step * ofDerivatives > 1.99 && stiffness > ofDerivatives * (1 + 1e-5);
    if (method_.timeStep > 0) step /= piecesOf(step, 2 / ofDerivatives);
    if (method_.timeStep == 0 || leavesNoRoom ||
        (step * stiffness > stableUpTo && !(tryStep(0, values, rates, step).stiffness(0) <= stableUpTo))) {
      step /= piecesOf(step, 1 / stiffness);
    }
    // Each step overstates the variance of a mode by half of its length times the mode's rate.
    if (method_.timeStep == 0 && hasNoise()) step /= piecesOf(step, 0.1 / stiffness);
    if (step == method_.timeStep) checkStepCount(method_.duration / step, concat("TimeStep is only ", step));
    if (step < progress.step / 10 && 2 * ofDerivatives > stiffness && hasTinyCells()) {
      const std::string cause = concat("Euler's steps must follow the mesh's smallest cells, and are only ",
                                       step, " long. Set Stepping to Adaptive, whose steps need not");
      checkStepCount(method_.duration / step, cause);
      progress.warning = cause + ".";
    }
    checkStepCount(method_.duration / step,
                   concat("Euler is stable only with steps of ", step, ". Set Stepping to Adaptive"));
    return step;
  }

  /// Whether a mesh has cells that diffusion crosses far sooner than its usual ones.
  bool hasTinyCells() const {
    const Grid& grid = system_.problem().grid;
    if (!grid.mesh) return false;
    const JoinedCells& cells = volumesOf(grid).cells();
    const double usual = 2 * cells.dimension() / (cells.spacing() * cells.spacing());
    return system_.conditions().fastestExchange(0) * system_.problem().balance.capacity > 30 * usual;
  }

  bool hasNoise() const { return system_.problem().model.hasNoise(); }

  bool isAtEnd(const State& state) const {
    return state.elapsed + stepSlack * state.lastStep >= method_.duration;
  }

  bool isFinite(const State& state) const { return system_.firstNotFinite(state.buffers) < 0; }

  /// Returns false if a value is not finite.
  bool review(State& state) {
    ReactionProgress progress = progressOf(state);
    const Fields rates = system_.review(state, state.buffers, stableUpTo / state.lastStep, progress);
    if (rates.empty()) return false;
    checkStable(state, rates, progress);
    if (method_.timeStep == 0 && !hasNoise()) addDrift(state, rates, progress);
    state.details = std::move(progress);
    return true;
  }

  // An unstable step may settle into a cycle instead of overflowing. In a cycle of period two,
  // TrialStep::stiffness is exactly 2. In a longer cycle it is less at some steps, so several are tried.
  void checkStable(const State& state, Fields rates, ReactionProgress progress) {
    const double step = state.lastStep;
    Fields values = state.buffers;
    for (int trial = 0; trial < 4 && !rates.empty() && step * progress.stiffness > stableUpTo; ++trial) {
      double size = 0;
      for (const FieldScale& field : progress.fields) size = std::max(size, field.size());
      const double noise = 1000 * std::numeric_limits<Real>::epsilon() * size;
      if (tryStep(state.elapsed, values, rates, step).stiffness(noise) > 1.99) {
        throw Error("Euler's steps of ", step, " have become unstable by time ",
                    method_.startTime + state.elapsed, ". Set TimeStep to ", 1 / progress.stiffness,
                    " or less, or set Stepping to Adaptive.");
      }
      values = system_.passes().euler({state.elapsed}, values, step);
      rates = system_.review(state, values, stableUpTo / step, progress);
    }
  }

  // Sums the errors of automatic steps, which were chosen only to be stable, and warns if they grow large.
  // The accuracy of a step that the user chose is left to the user.
  void addDrift(const State& state, const Fields& rates, ReactionProgress& progress) {
    constexpr double tolerable = 0.05;
    if (!progress.warning.empty()) return;
    const double step = state.lastStep;
    const double steps = (state.elapsed - std::exchange(progress.reviewedAt, state.elapsed)) / step;
    ReactionPasses<Real>& passes = system_.passes();
    const Fields next = passes.euler({state.elapsed}, state.buffers, step);
    const std::vector<double> errors =
        passes.assess(state.elapsed + step, next, {state.buffers, rates, step}, {progress.balance}).errors;
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const FieldScale& field = progress.fields[f];
      const double noise = 4 * std::numeric_limits<Real>::epsilon() * (field.size() + step * field.roundOff);
      progress.drift[f] += steps * std::max(0.0, errors[f] / 0.8 - noise);
      const double scale = std::min(field.peak(), field.span());
      if (!(progress.drift[f] > tolerable * scale) || state.elapsed < method_.duration / 10) continue;
      progress.warning =
          concat("The errors of Euler's automatic steps, which are ", step,
                 " long, may add up to over 5% of the field '", system_.problem().model.fields[f],
                 "'. Set Stepping to Adaptive, or set a much shorter TimeStep.");
    }
  }

  EqualSteps planAfter(const State& state) {
    const InputInterval& interval = system_.enter(state.elapsed);
    const double length = interval.end - interval.begin;
    double step = progressOf(state).step;
    if (std::isfinite(length)) step = length / piecesOf(length, step, 1e-4);
    if (const double pieces = piecesOf(step, system_.flowBounds().longest); pieces > 1) {
      step /= pieces;
      checkStepCount(std::min(length, method_.duration) / step,
                     concat("the fastest flow allows steps of only ", step));
    }
    return {interval, step};
  }

  State take(const State& state, const EqualSteps& plan, int count) {
    const double done = plan.stepsBefore(state.elapsed);
    const bool mayFuse = !method_.scheme && system_.problem().clock.isSteady();
    const int together = mayFuse ? system_.passes().eulerStepsPerPass() : 1;
    Fields values = system_.beginStep(state);
    for (int taken = 0; taken < count;) {
      std::vector<double> starts(count - taken >= together ? together : 1);
      for (double& start : starts) start = plan.endOfSteps(done + taken++);
      values = step(values, starts, plan.step, plan.step, state.steps + taken - 1);
    }
    system_.endStep(values);
    return {plan.endOfSteps(done + count), state.steps + count, plan.step, values, state.details};
  }

  Fields step(const Fields& values, const std::vector<double>& starts, double length, double wholeStep,
              std::int64_t number) {
    const typename ReactionPasses<Real>::Noise noise(system_.passes(), starts.front(), values, length,
                                                     wholeStep, number);
    Fields next = system_.passes().euler(starts, values, length);
    system_.hold(starts.back() + length, next);
    return system_.carry(std::move(next), starts.front(), length, ReactionSystem<Real>::Turn::Whole, number);
  }

  [[noreturn]] void refuse(const State& state) const {
    const std::string& name = system_.problem().model.fields[system_.firstNotFinite(state.buffers)];
    if (sizeof(Real) == 4) throw NeedsDouble{"the field '" + name + "' stopped being finite in Single"};
    throw Error("The field '", name, "' stops being finite at time ", method_.startTime + state.elapsed,
                ". Check its equation, shorten TimeStep, or set Stepping to Adaptive.");
  }

  ReactionSystem<Real>& system_;
  const ReactionMethod method_;
};

}  // namespace

template <class Real>
std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<Real>& system) {
  return std::make_unique<EulerSolver<Real>>(system);
}

template std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<float>&);
template std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<double>&);

}  // namespace kinema
