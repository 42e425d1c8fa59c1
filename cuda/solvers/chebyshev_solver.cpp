#include <algorithm>
#include <optional>

#include "runtime/error.h"
#include "solvers/reaction_solver.h"

namespace kinema {
namespace {

/// A step of s stages is stable while its length times the stiffness is under (s² − 1) / this.
constexpr double stagesSquaredAStiffness = 1.54;
/// A field's errors are measured against no less than this share of the largest that it has been.
constexpr double smallestShareOfPeak = 1e-4;
/// A step's relative error in a field that multiplies is taken as this times (length × growth rate)³.
constexpr double growthErrorFactor = 0.04;
/// Shares of Duration, for rates that use the time. The longest step is irrational, so that it keeps in phase
/// with no forcing. Stages lie closer still, since the error shows a brief forcing that any of them meets.
constexpr double firstForcedStep = 1e-6;
constexpr double longestForcedStep = M_SQRT2 / 400;
constexpr double widestForcedGap = 1.0 / 2000;
/// Between two projections of how many steps the run will take.
constexpr int stepsALap = 4096;

/// The damped Chebyshev recurrence of a step.
class Recurrence {
public:
  explicit Recurrence(int stages) : w0_(1 + 2.0 / (13.0 * stages * stages)), terms_{{1, 0, 0}, {w0_, 1, 0}} {
    for (int j = 2; j <= stages; ++j) {
      const Term last = terms_[j - 1];
      const Term older = terms_[j - 2];
      terms_.push_back({2 * w0_ * last.value - older.value, 2 * (last.value + w0_ * last.slope) - older.slope,
                        4 * last.slope + 2 * w0_ * last.bend - older.bend});
    }
    w1_ = terms_.back().slope / terms_.back().bend;
  }

  /// The share of the step at which stage j lies.
  double time(int j) const { return j == 1 ? b(1) * w1_ : w1_ * terms_[j].bend / terms_[j].slope; }

  /// As ReactionPasses::stage takes them, from stage 2 on. The rates at the start stand in for the first
  /// increment, which is a multiple of them.
  std::array<double, 6> weights(int j, double length) const {
    const auto multiple = [&](int stage) { return stage == 0 ? 0 : stage == 1 ? length * time(1) : 1; };
    const double ratio = 2 * b(j) / b(j - 1);
    const double rate = ratio * w1_ * length;
    return {ratio * w0_ * multiple(j - 1),
            -b(j) / b(j - 2) * multiple(j - 2),
            rate,
            (b(j - 1) * terms_[j - 1].value - 1) * rate,
            multiple(j - 1),
            j + 1 == int(terms_.size()) ? 1. : 0.};
  }

private:
  /// A Chebyshev polynomial at w0, and its first two derivatives.
  struct Term {
    double value;
    double slope;
    double bend;
  };

  double b(int j) const {
    const Term& term = terms_[std::max(j, 2)];
    return term.bend / (term.slope * term.slope);
  }

  double w0_;
  double w1_ = 0;
  std::vector<Term> terms_;
};

/// A state's numbers are the largest that each field has been, the time at which this lap began, how long
/// the lap before it lasted, and the length to try next.
template <class Real>
class ChebyshevSolver final : public Simulation {
public:
  explicit ChebyshevSolver(ReactionSystem<Real>& system)
      : system_(system), method_(system.problem().method), ones_(system.fieldCount(), 1) {}

  State initialState() override {
    State state = system_.initialState();
    state.numbers.assign(system_.fieldCount() + 3, 0);
    if (method_.duration == 0) return state;
    const Fields values = system_.beginStep(state);
    const double stiffness =
        system_.stiffness(0, values, assessed(0, values).sensitivities, 100 / method_.duration);
    checkStepCount(method_.duration * stiffness / mostStiffness,
                   concat("the equations are so stiff that steps are only ", mostStiffness / stiffness,
                          " long", sizeof(Real) == 4 ? " (Precision Double allows longer ones)" : ""));
    if (method_.timeStep > 0) {
      checkStepCount(method_.duration / method_.timeStep, concat("TimeStep is only ", method_.timeStep));
    }
    state.numbers.back() = std::min(
        method_.duration * (system_.problem().model.ratesUseTime ? firstForcedStep : 0.01), 1 / stiffness);
    return state;
  }

  // Where a step ends is known only once it has been accepted, so it is taken here and kept.
  double stepEnd(const State& state) override {
    if (!next_ || from_.steps != state.steps || from_.buffers != state.buffers) {
      next_.reset();
      from_ = state;
      next_ = acceptedStep(state);
    }
    return next_->elapsed;
  }

  State advance(const State& state, double) override {
    stepEnd(state);
    from_ = {};
    return *std::exchange(next_, std::nullopt);
  }

  State partialStep(const State& state, double elapsed) override {
    system_.enter(state.elapsed);
    const Trial trial = attempt(state, system_.beginStep(state), elapsed);
    if (const int field = system_.firstNotFinite(trial.values); field >= 0) refuse(field, elapsed);
    system_.endStep(trial.values);
    return {elapsed, state.steps + 1, stepEnd(state) - state.elapsed, trial.values, {}};
  }

private:
  using Assessment = typename ReactionPasses<Real>::Assessment;

  /// Round-off grows with the square of the number of stages.
  static constexpr double mostStages = sizeof(Real) == 4 ? 64 : 1000;
  static constexpr double mostStiffness = (mostStages * mostStages - 1) / stagesSquaredAStiffness;

  struct Trial {
    Fields values;
    std::vector<double> peaks{};
    double stiffness = 0;
    double error = 0;  ///< the worst field's, as a share of what is allowed
    int worstField = 0;
  };

  /// The rates at the end of one step are those at the start of the next.
  struct Known {
    double elapsed;
    double intervalBegin;
    Fields values;
    Assessment assessment;
  };

  Assessment assessed(double elapsed, const Fields& values) {
    const double begin = system_.enter(elapsed).begin;
    const auto fits = [&](const std::optional<Known>& known) {
      return known && known->elapsed == elapsed && known->intervalBegin == begin && known->values == values;
    };
    if (fits(atEnd_)) atStart_ = std::exchange(atEnd_, std::nullopt);
    if (!fits(atStart_)) {
      atStart_.reset();
      atStart_ = {elapsed, begin, values,
                  system_.passes().assess(elapsed, values, values, values, 0, {ones_})};
    }
    return atStart_->assessment;
  }

  bool looksForForcing() const { return method_.timeStep == 0 && system_.problem().model.ratesUseTime; }

  /// The two numbers of the lap, for the next state. Refuses a run that would not end at its recent pace.
  std::array<double, 2> checkedLap(const State& state) const {
    const double began = state.numbers[system_.fieldCount()];
    const double lastedBefore = state.numbers[system_.fieldCount() + 1];
    if (state.steps == 0 || state.steps % stepsALap != 0) return {began, lastedBefore};
    const double lasted = state.elapsed - began;
    // Steps that are still lengthening belong to a transient, and say nothing of the rest.
    if (lasted < 1.25 * lastedBefore) {
      const double step = lasted / stepsALap;
      checkStepCount(
          double(state.steps) + (method_.duration - state.elapsed) / step,
          concat("at time ", method_.startTime + state.elapsed, " steps are only ", step,
                 " long. If a rate jumps at a threshold, smooth it with tanh or set Stepping to Euler"));
    }
    return {state.elapsed, lasted};
  }

  State acceptedStep(const State& state) {
    const std::array<double, 2> lap = checkedLap(state);
    const double horizon = std::min(system_.enter(state.elapsed).end, method_.duration);
    double longest = system_.flowBounds().preferred;
    checkStepCount((horizon - state.elapsed) / longest,
                   concat("the fastest flow allows steps of only ", longest));
    checkStepCount(double(state.steps), "the fields change too quickly for this Tolerance");
    if (method_.timeStep > 0) {
      longest = std::min(longest, method_.timeStep);
    } else if (looksForForcing()) {
      longest = std::min(longest, method_.duration * longestForcedStep);
    }

    const Fields start = system_.beginStep(state);
    double mostGrowth = 5;
    for (double wanted = std::min(state.numbers.back(), longest);; mostGrowth = 1) {
      const double end = state.elapsed + wanted * (1 + 1e-6) >= horizon ? horizon : state.elapsed + wanted;
      const double length = end - state.elapsed;
      Trial trial = attempt(state, start, end);
      const double growth = std::clamp(0.8 / std::cbrt(trial.error), 0.1, mostGrowth);
      const double next = std::min(length * growth, 0.95 * mostStiffness / trial.stiffness);
      if (trial.error <= 1 && length > 0) {
        system_.endStep(trial.values);
        trial.peaks.insert(trial.peaks.end(), lap.begin(), lap.end());
        trial.peaks.push_back(end == horizon ? std::max(next, wanted) : next);
        return {end, state.steps + 1, length, trial.values, trial.peaks};
      }
      wanted = next;
      if (!(wanted > 1e-14 * state.elapsed + 1e-30 * method_.duration))
        refuse(trial.worstField, state.elapsed);
    }
  }

  /// The velocity acts for half the step on either side of the equations, which is second order.
  Trial attempt(const State& state, const Fields& fields, double end) {
    const double length = end - state.elapsed;
    const Fields start = system_.carry(fields, state.elapsed, length / 2, 0);
    const Assessment before = assessed(state.elapsed, start);
    atEnd_.reset();
    constexpr double worthTightening = 60;
    Trial trial{start};
    trial.stiffness = system_.stiffness(state.elapsed, start, before.sensitivities, worthTightening / length);
    double stages = std::ceil(std::sqrt(1 + stagesSquaredAStiffness * length * trial.stiffness));
    // The widest gap between s stages is under 2/s of the step.
    if (looksForForcing())
      stages = std::max(stages, std::ceil(2 * length / (method_.duration * widestForcedGap)));
    trial.values =
        runStages(state.elapsed, length, start, before.rates, int(std::clamp(stages, 2.0, 2 * mostStages)));

    Assessment after = system_.passes().assess(end, trial.values, start, before.rates, length, {ones_});
    judge(state, length, before, after, trial);
    if (method_.hasVelocity) {
      trial.values = system_.carry(trial.values, state.elapsed + length / 2, length / 2, 1);
    } else {
      atEnd_ = {end, atStart_->intervalBegin, trial.values,
                std::move(after)};  // NOLINT(bugprone-unchecked-optional-access)
    }
    return trial;
  }

  // The stages hold increments, not values: in Single, rounding the values would shift a steady state.
  Fields runStages(double elapsed, double length, const Fields& start, const Fields& rates, int stages) {
    const Recurrence recurrence(stages);
    Fields older = rates;
    Fields last = rates;
    for (int j = 2; j <= stages; ++j) {
      const double time = elapsed + length * recurrence.time(j - 1);
      older = std::exchange(
          last, system_.passes().stage(time, start, last, older, rates, recurrence.weights(j, length)));
    }
    return last;
  }

  void judge(const State& state, double length, const Assessment& before, const Assessment& after,
             Trial& trial) const {
    // No step can be judged more finely than the rounding of its rates.
    const double noise =
        std::numeric_limits<Real>::epsilon() * (4 + std::min(length * trial.stiffness, mostStiffness) / 2);
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const double size = std::max({before.sizes[f], after.sizes[f], smallestShareOfPeak * state.numbers[f],
                                    double(std::numeric_limits<Real>::min()) / noise});
      double error = after.errors[f] / ((method_.tolerance + noise) * size);
      if (!std::isfinite(error) || !std::isfinite(after.sizes[f])) {
        error = infinity<double>;
      } else if (length < 1e-7 * method_.duration && before.sizes[f] < 1e-3 * after.sizes[f]) {
        error = 0;  // a field that grows from nothing has the same relative error however short the step
      }
      trial.peaks.push_back(std::max({state.numbers[f], before.sizes[f], after.sizes[f]}));
      // A field whose own rate is not finite is the cause; it may have spread to others within the step.
      const bool isCause = !std::isfinite(before.errors[f]);
      if (error > trial.error || isCause) trial.worstField = f;
      trial.error = std::max(trial.error, error);
    }
    // Errors in a rare population are nothing beside the field's size, but they multiply as it does.
    const double growthError = growthErrorFactor * std::pow(length * after.growthRate, 3);
    if (std::isfinite(growthError))
      trial.error = std::max(trial.error, growthError / (method_.tolerance + noise));
  }

  [[noreturn]] void refuse(int field, double elapsed) const {
    throw Error("The field '", system_.problem().model.fields[field],
                "' stops being finite, or changes faster than any step can follow, at time ",
                method_.startTime + elapsed, ". Check its equation, or end the run before then.");
  }

  ReactionSystem<Real>& system_;
  const ReactionMethod method_;
  const std::vector<double> ones_;
  State from_;
  std::optional<State> next_;
  std::optional<Known> atStart_;
  std::optional<Known> atEnd_;
};

}  // namespace

template <class Real>
std::unique_ptr<Simulation> makeChebyshevSolver(ReactionSystem<Real>& system) {
  return std::make_unique<ChebyshevSolver<Real>>(system);
}

template std::unique_ptr<Simulation> makeChebyshevSolver(ReactionSystem<float>&);
template std::unique_ptr<Simulation> makeChebyshevSolver(ReactionSystem<double>&);

}  // namespace kinema
