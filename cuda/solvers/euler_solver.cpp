#include <algorithm>

#include "runtime/error.h"
#include "solvers/reaction_solver.h"

namespace kinema {
namespace {

/// Between two looks at whether the fields are still finite.
constexpr int mostStepsUnchecked = 256;

template <class Real>
class EulerSolver final : public Simulation {
public:
  explicit EulerSolver(ReactionSystem<Real>& system) : system_(system), method_(system.problem().method) {}

  State initialState() override {
    State state = system_.initialState();
    if (method_.duration > 0) state.lastStep = step_ = chooseStep(state);
    return state;
  }

  double stepEnd(const State& state) override {
    const Plan plan = planAfter(state);
    return plan.endOf(plan.done + 1);
  }

  State advance(const State& state, double limit) override {
    const Plan plan = planAfter(state);
    int count = 1;
    while (count < mostStepsUnchecked && plan.endOf(plan.done + count) < plan.interval.end &&
           plan.endOf(plan.done + count + 1) - stepSlack * plan.step <= limit) {
      ++count;
    }
    State next = take(state, plan, count);
    if (system_.firstNotFinite(next.buffers) < 0) return next;
    // Which step failed must not depend on how many were taken together.
    next = state;
    for (int n = 0; n < count; ++n) next = checked(take(next, planAfter(next), 1));
    return next;
  }

  State partialStep(const State& state, double elapsed) override {
    system_.enter(state.elapsed);
    State next{elapsed, state.steps + 1, state.lastStep, system_.beginStep(state), {}};
    next.buffers = step(next.buffers, {state.elapsed}, elapsed - state.elapsed, state.steps);
    system_.endStep(next.buffers);
    return checked(next);
  }

private:
  /// Equal steps across an interval, of which `done` lie behind.
  struct Plan {
    InputInterval interval;
    double step;
    double done;

    double endOf(double steps) const {
      const double end = interval.begin + steps * step;
      return end + step / 2 > interval.end ? interval.end : end;
    }
  };

  static double piecesOf(double length, double longest, double slack = 1e-6) {
    return std::max(1.0, std::ceil(length / longest * (1 - slack)));
  }

  // A user's step is held to the limit of the derivatives alone, which is sharp. The bound on the reactions
  // is not, and would divide the steps of published runs.
  double chooseStep(const State& state) {
    const Fields values = system_.beginStep(state);
    const bool isGiven = method_.timeStep > 0;
    const std::vector<double> ones(system_.fieldCount(), 1);
    const std::vector<double> moves =
        system_.passes()
            .assess(0, values, values, values, 0, {ones, isGiven ? 0. : 1., isGiven ? 2. : 1.})
            .sensitivities;
    const double step =
        isGiven
            ? method_.timeStep / piecesOf(method_.timeStep, 2 / *std::max_element(moves.begin(), moves.end()))
            : method_.duration /
                  (1000 * piecesOf(method_.duration / 1000, 1 / system_.stiffness(0, values, moves, 0)));
    checkStepCount(method_.duration / step, step == method_.timeStep
                                                ? concat("TimeStep is only ", step)
                                                : concat("Euler is stable only with steps of ", step));
    return step;
  }

  Plan planAfter(const State& state) {
    const InputInterval& interval = system_.enter(state.elapsed);
    const double length = interval.end - interval.begin;
    double step = std::isfinite(length) ? length / piecesOf(length, step_, 1e-4) : step_;
    if (const double pieces = piecesOf(step, system_.flowBounds().longest); pieces > 1) {
      step /= pieces;
      checkStepCount(std::min(length, method_.duration) / step,
                     concat("the fastest flow allows steps of only ", step));
    }
    return {interval, step, std::round((state.elapsed - interval.begin) / step)};
  }

  State take(const State& state, const Plan& plan, int count) {
    const bool mayFuse = !method_.hasVelocity && system_.problem().clock.isSteady();
    const int together = mayFuse ? system_.passes().eulerStepsAPass() : 1;
    Fields values = system_.beginStep(state);
    for (int taken = 0; taken < count;) {
      std::vector<double> starts(count - taken >= together ? together : 1);
      for (double& start : starts) start = plan.endOf(plan.done + taken++);
      values = step(values, starts, plan.step, state.steps + taken - 1);
    }
    system_.endStep(values);
    return {plan.endOf(plan.done + count), state.steps + count, plan.step, values, {}};
  }

  Fields step(const Fields& values, const std::vector<double>& starts, double length, std::int64_t number) {
    return system_.carry(system_.passes().euler(starts, values, length), starts.front(), length, number);
  }

  State checked(State state) const {
    const int field = system_.firstNotFinite(state.buffers);
    if (field < 0) return state;
    throw Error("The field '", system_.problem().model.fields[field], "' stops being finite at time ",
                method_.startTime + state.elapsed,
                ". Check its equation, shorten TimeStep, or set Stepping to Adaptive.");
  }

  ReactionSystem<Real>& system_;
  const ReactionMethod method_;
  double step_ = 0;
};

}  // namespace

template <class Real>
std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<Real>& system) {
  return std::make_unique<EulerSolver<Real>>(system);
}

template std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<float>&);
template std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<double>&);

}  // namespace kinema
