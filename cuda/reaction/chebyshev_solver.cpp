#include <algorithm>
#include <optional>

#include "balance/mesh/mesh_geometry.h"
#include "core/error.h"
#include "equations/analysis/structure.h"
#include "reaction/gershgorin.h"
#include "reaction/mesh/rosenbrock.h"
#include "reaction/reaction_solver.h"
#include "reaction/single_limits.h"

namespace kinema {
namespace {

/// A step of s stages is stable while its length times the stiffness is under (s² − 1) / this.
constexpr double stagesSquaredPerStiffness = 1.54;
/// Automatic absolute tolerances look ahead by this fraction of Duration, so that a field at 0 has a size.
constexpr double lookAhead = 1e-4;
/// A step's relative error in an exponentially growing field is taken as this times (length × growth rate)³.
constexpr double growthErrorFactor = 0.04;
/// Fractions of Duration, for rates that use the time. The longest step is irrational, so that it cannot stay
/// in phase with a periodic forcing. The gap between stages is limited further, since the error estimate
/// shows a brief forcing that any stage meets.
constexpr double firstForcedStep = 1e-6;
constexpr double longestForcedStep = M_SQRT2 / 400;
constexpr double widestForcedGap = 1.0 / 2000;
/// A fraction of Duration. Where a rate is flat on either side of a threshold or a peak, nothing else
/// shortens the steps.
constexpr double longestSwitchedStep = 0.01;
/// The limit on the passes of the whole run, projected from its stiffness.
constexpr double mostPasses = 1e8;
/// A linearly implicit step costs about as much as this many stages.
constexpr double stagesPerImplicitStep = 320;
/// It takes the reactions explicitly, and is stable while its length times their stiffness is under this.
constexpr double mostStiffnessOfReactions = 1.9;
/// The most that one step is longer than the last.
constexpr double mostStepGrowth = 5;
/// A lap is the steps between two projections of how many steps the run will take.
constexpr int stepsPerLap = 4096;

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

  /// The fraction of the step at which stage j lies.
  double time(int j) const { return j == 1 ? b(1) * w1_ : w1_ * terms_[j].bend / terms_[j].slope; }

  /// The weights for ReactionPasses::stage, from stage 2 on. The first increment is a multiple of the rates
  /// at the start, so those rates stand in for it.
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

bool isReviewedAt(std::int64_t steps) {
  return steps % 16 == 0 || (steps & (steps - 1)) == 0;
}

/// Tolerance times this scale is a field's automatic absolute tolerance. The scale is the field's size, or
/// less where the field varies little about a large level, as a temperature in kelvin does.
double scaleOf(const FieldScale& field, const ToleranceBasis& basis, double size) {
  size = std::max(size, basis.size);
  return std::max(std::clamp(10 * field.span(), 1e-4 * size, size), basis.fractionOfPeak * field.peak());
}

template <class Real>
class ChebyshevSolver final : public Simulation {
public:
  explicit ChebyshevSolver(ReactionSystem<Real>& system)
      : system_(system),
        method_(system.problem().method),
        ratesSwitch_(equations::ratesSwitch(system.problem().model)) {
    if (system.problem().grid.mesh) rosenbrock_.emplace(system);
  }

  State initialState() override {
    State state;
    state.buffers = system_.initialValues();
    ReactionProgress progress;
    progress.bases.resize(system_.fieldCount());
    progress.step = method_.duration * (system_.problem().model.ratesUseTime ? firstForcedStep : 0.01);
    const Fields start = system_.beginStep(state);
    system_.review(state, start, acceptableStiffness(10 * progress.step), progress);
    progress.step = std::min(progress.step, 1 / progress.stiffness);
    state.details = progress;
    if (method_.duration == 0) return state;
    checkStiffness(0, progress.stiffness, splitOf(0, start, progress.stiffness, method_.duration, progress));
    if (method_.timeStep > 0) {
      checkStepCount(method_.duration / method_.timeStep, concat("TimeStep is only ", method_.timeStep));
    }
    return state;
  }

  // Where a step ends is known only once it has been accepted, so the step is taken here and kept for
  // advance().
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
    const double wholeStep = stepEnd(state) - state.elapsed;
    system_.enter(state.elapsed);
    ReactionProgress progress = progressOf(state);
    const Trial trial = attempt(state, system_.beginStep(state), elapsed, progress);
    if (const int field = system_.firstNotFinite(trial.values); field >= 0) refuse(field, elapsed);
    system_.endStep(trial.values);
    return {elapsed, state.steps + 1, wholeStep, trial.values, state.details};
  }

private:
  using Assessment = typename ReactionPasses<Real>::Assessment;
  using Turn = typename ReactionSystem<Real>::Turn;

  /// Round-off grows with the square of the number of stages.
  static constexpr double mostStages = sizeof(Real) == 4 ? 64 : 10000;
  static constexpr double mostStiffness = (mostStages * mostStages - 1) / stagesSquaredPerStiffness;

  /// What a linearly implicit step solves for, and the stiffness that is left. That is infinite if there is
  /// no call for such a step.
  struct Split {
    std::vector<double> diffusivities{};
    double stiffnessLeft = infinity<double>;

    double longestStep() const { return mostStiffnessOfReactions / stiffnessLeft; }
  };

  struct Trial {
    Fields values;
    double stiffness = 0;
    Split split{};
    bool isImplicit = false;
    double stages = 0;  ///< for an implicit step, as many as would bring the same round-off
    double growthRate = 0;
    double error = 0;  ///< the worst field's, as a fraction of what is allowed
    int worstField = 0;
    std::vector<double> sizes{};
    std::vector<double> errors{};  ///< each field's
  };

  /// A cached assessment: the rates at the end of one step are those at the start of the next.
  struct Known {
    double elapsed;
    double intervalBegin;
    Fields values;
    std::vector<double> balance;
    Assessment assessment;
  };

  Assessment assessed(double elapsed, const Fields& values, const std::vector<double>& balance) {
    const double begin = system_.enter(elapsed).begin;
    const auto fits = [&](const std::optional<Known>& known) {
      return known && known->elapsed == elapsed && known->intervalBegin == begin && known->values == values &&
             known->balance == balance;
    };
    if (fits(atEnd_)) atStart_ = std::exchange(atEnd_, std::nullopt);
    if (!fits(atStart_)) {
      atStart_.reset();
      atEnd_.reset();
      atStart_ = {elapsed, begin, values, balance, system_.passes().assess(elapsed, values, {balance})};
    }
    return atStart_->assessment;
  }

  bool looksForForcing() const { return method_.timeStep == 0 && system_.problem().model.ratesUseTime; }

  /// A bound on the stiffness that is low enough: a tighter one would save few stages, and not lengthen the
  /// look-ahead.
  double acceptableStiffness(double step) const {
    return std::min(20 / step, 1 / (lookAhead * method_.duration));
  }

  double longestStep() const {
    const double fraction = looksForForcing() ? longestForcedStep : ratesSwitch_ ? longestSwitchedStep : 1;
    return std::min(system_.flowBounds().preferred,
                    method_.timeStep > 0 ? method_.timeStep : method_.duration * fraction);
  }

  static double stagesFor(double length, double stiffness) {
    return std::ceil(std::sqrt(1 + stagesSquaredPerStiffness * length * stiffness));
  }

  static double longestExplicitStep(double stiffness) { return 0.95 * mostStiffness / stiffness; }

  /// It is less in Single, or no step after the longest explicit one could ever be worth it.
  static constexpr double implicitCost = std::min(stagesPerImplicitStep, (mostStepGrowth - 1) * mostStages);

  /// The stages of all the explicit steps that would cover this length.
  static double explicitCost(double length, double stiffness) {
    const double step = std::min(length, longestExplicitStep(stiffness));
    return stagesFor(step, stiffness) * length / step;
  }

  /// For steps of up to this length.
  Split splitOf(double elapsed, const Fields& values, double stiffness, double length,
                const ReactionProgress& progress) {
    if (!rosenbrock_ || !(explicitCost(length, stiffness) > implicitCost)) return {};
    Split split{rosenbrock_->diffusivities(elapsed, values)};
    if (!(rosenbrock_->stiffnessOf(split.diffusivities, elapsed) > stiffness / 8)) return {};
    split.stiffnessLeft =
        system_.stiffnessOfReactions(elapsed, values, mostStiffnessOfReactions / length, progress);
    return split;
  }

  /// Whether implicit steps would cover the time at less cost, if accuracy allowed steps of this length.
  static bool isBetterImplicit(double length, const Trial& trial) {
    return implicitCost * std::max(1.0, length / trial.split.longestStep()) <
           explicitCost(length, trial.stiffness);
  }

  /// Refuses a run that would not end if it stayed this stiff.
  void checkStiffness(double elapsed, double stiffness, const Split& split) const {
    double passes = (method_.duration - elapsed) * stiffness / mostStiffness * mostStages;
    if (const double implicit = (method_.duration - elapsed) / split.longestStep() * stagesPerImplicitStep;
        implicit < passes) {
      passes = implicit;
      stiffness = split.stiffnessLeft;
    }
    if (sizeof(Real) == 4 && passes > mostPasses / 100)
      throw NeedsDouble{"the equations are too stiff for Single"};
    if (!(passes > mostPasses)) return;
    throw Error("The equations are too stiff: at time ", method_.startTime + elapsed,
                " their fastest rate is ", stiffness,
                ", so the run would take over 100,000,000 passes. Shorten Duration to ",
                roundedDown(elapsed + (method_.duration - elapsed) * mostPasses / passes / 10),
                " or less, or replace the fastest reaction with its equilibrium.");
  }

  static double roundedDown(double value) { return std::pow(10, std::floor(std::log10(value))); }

  /// Refuses a run that would not end at its recent pace.
  void checkLap(const State& state, ReactionProgress& progress) const {
    if (state.steps == 0 || state.steps % stepsPerLap != 0) return;
    const double lasted = state.elapsed - std::exchange(progress.lapBegan, state.elapsed);
    // Steps that are still lengthening belong to a transient, and say nothing of the rest.
    if (lasted >= 1.25 * std::exchange(progress.lapBefore, lasted)) return;
    const double step = lasted / stepsPerLap;
    const double steps = double(state.steps) + (method_.duration - state.elapsed) / step;
    if (sizeof(Real) == 4 && steps > maxSteps) throw NeedsDouble{"the steps became too short in Single"};
    checkStepCount(
        steps,
        concat("at time ", method_.startTime + state.elapsed, " steps are only ", step,
               " long. If a field stays near 0, set AbsoluteTolerance to an error that would not matter. "
               "If a rate jumps at a threshold, smooth it with tanh or set Stepping to Euler"));
  }

  State acceptedStep(const State& state) {
    ReactionProgress progress = progressOf(state);
    checkLap(state, progress);
    const double horizon = std::min(system_.enter(state.elapsed).end, method_.duration);
    const double allowed = system_.flowBounds().preferred;
    checkStepCount((horizon - state.elapsed) / allowed,
                   concat("the fastest flow allows steps of only ", allowed));
    checkStepCount(double(state.steps), "the fields change too quickly for this Tolerance");

    const Fields start = system_.beginStep(state);
    double mostGrowth = mostStepGrowth;
    for (double wanted = std::min(progress.step, longestStep());; mostGrowth = 1) {
      const double end = state.elapsed + wanted * (1 + 1e-6) >= horizon ? horizon : state.elapsed + wanted;
      const double length = end - state.elapsed;
      const Trial trial = attempt(state, start, end, progress);
      double accurate = length * std::clamp(0.8 / std::cbrt(trial.error), 0.1, mostGrowth);
      // A new length needs new matrices.
      if (trial.isImplicit && accurate > 0.87 * length && accurate < 1.2 * length) accurate = length;
      const double stable = isBetterImplicit(std::min(accurate, longestStep()), trial)
                                ? trial.split.longestStep()
                                : longestExplicitStep(trial.stiffness);
      allowForChatter(trial, progress);
      if (trial.error <= 1 && length > 0) {
        if (std::min(accurate, longestStep()) > stable) checkStiffness(end, trial.stiffness, trial.split);
        progress.step = std::min({std::max(accurate, end == horizon ? wanted : 0), stable, longestStep()});
        progress.stages = trial.stages;
        for (std::size_t f = 0; f < trial.sizes.size(); ++f) progress.bases[f].size = trial.sizes[f];
        system_.endStep(trial.values);
        State next{end, state.steps + 1, length, trial.values};
        if (isReviewedAt(next.steps)) review(next, trial.growthRate, progress);
        next.details = std::move(progress);
        return next;
      }
      wanted = std::min(accurate, stable);
      if (!(wanted > 1e-14 * state.elapsed + 1e-30 * method_.duration))
        refuse(trial.worstField, state.elapsed);
    }
  }

  /// A field that has run out, as a draining tank does, oscillates about 0 by as much as its tolerance
  /// allows. The tolerance grows until this chatter stops shortening the steps.
  void allowForChatter(const Trial& trial, ReactionProgress& progress) const {
    for (int f = 0; f < system_.fieldCount(); ++f) {
      ToleranceBasis& basis = progress.bases[f];
      const FieldScale& field = progress.fields[f];
      const double unresolved =
          std::max(basis.fractionOfPeak * field.peak(), 100 * method_.tolerance * basis.size);
      const bool chatters = trial.errors[f] > 0.1 && field.size() < std::min(unresolved, 1e-3 * field.peak());
      basis.fractionOfPeak =
          std::clamp(basis.fractionOfPeak * (chatters ? 2 : 0.9), smallestFractionOfPeak, 1.0);
    }
  }

  void review(const State& state, double growthRate, ReactionProgress& progress) {
    const std::vector<FieldScale> earlier = progress.fields;
    atStart_.reset();
    // A step rebalances the fields' scales only if the bound on the stiffness has risen. This periodic
    // rebalancing is the only way to find that the bound could be lower.
    const bool balances = state.steps % 256 == 0 || (state.steps & (state.steps - 1)) == 0;
    system_.review(state, state.buffers,
                   balances ? std::optional(acceptableStiffness(progress.step)) : std::nullopt, progress);
    if (growthRate * (method_.duration - state.elapsed) < 10 || !progress.warning.empty()) return;
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const FieldScale& field = progress.fields[f];
      if (absoluteToleranceOf(f) > 0 || field.size() <= earlier[f].size() ||
          earlier[f].size() > smallestFractionOfPeak * earlier[f].peak() / 100 || earlier[f].size() == 0) {
        continue;
      }
      std::string tolerances;
      for (int g = 0; g < system_.fieldCount(); ++g)
        tolerances += concat(" ", g == f ? 1e-100 : absoluteToleranceOf(g));
      progress.warning =
          concat("The field '", system_.problem().model.fields[f],
                 "' grows again after falling too far to be followed, so its recovery may come at the "
                 "wrong time. Set AbsoluteTolerance to",
                 tolerances, ".");
    }
  }

  double absoluteToleranceOf(int field) const {
    return method_.absoluteTolerances.empty() ? 0 : method_.absoluteTolerances[field];
  }

  /// Strang splitting: advection acts for half the step on either side of the equations, which is second
  /// order.
  Trial attempt(const State& state, const Fields& fields, double end, ReactionProgress& progress) {
    const double length = end - state.elapsed;
    const Fields start = system_.carry(fields, state.elapsed, length / 2, Turn::BeforeReaction, 0);
    const Assessment before = assessed(state.elapsed, start, progress.balance);
    atEnd_.reset();

    Trial trial{start, gershgorinBound(before.sensitivities, progress.balance)};
    if (trial.stiffness > 2 * progress.stiffness && trial.stiffness > acceptableStiffness(length)) {
      system_.balance(state.elapsed, start, acceptableStiffness(length), progress);
      trial.stiffness = progress.stiffness;
    }
    trial.split = splitOf(state.elapsed, start, trial.stiffness, mostStepGrowth * length, progress);
    typename ReactionPasses<Real>::Step step{start, before.rates, length};
    step.lookAhead = std::min(lookAhead * method_.duration, 1 / trial.stiffness);
    step.relativeTolerance = method_.tolerance + 4 * epsilon;
    step.absoluteTolerances = method_.absoluteTolerances;
    Assessment after;
    trial.isImplicit = isBetterImplicit(length, trial);
    if (rosenbrock_ && trial.isImplicit) {
      std::tie(trial.values, after) = rosenbrock_->take(
          state.elapsed, end, step, trial.split.diffusivities, progress.balance,
          looksForForcing() ? int(std::ceil(length / (method_.duration * widestForcedGap))) : 1);
      trial.stages = 8 / (length * trial.stiffness);
    } else {
      double stages = stagesFor(length, trial.stiffness);
      // The widest gap between s stages is under 2/s of the step.
      if (looksForForcing())
        stages = std::max(stages, std::ceil(2 * length / (method_.duration * widestForcedGap)));
      trial.stages = int(std::clamp(stages, 2.0, 2 * mostStages));
      trial.values = runStages(state.elapsed, length, start, before.rates, int(trial.stages));
      system_.hold(end, trial.values);
      after = system_.passes().assess(end, trial.values, step, {progress.balance});
    }
    judge(progress, length, after, trial);
    // A field whose own rate is not finite is the cause; it may have spread to others within the step.
    if (!std::isfinite(trial.error)) {
      const int cause = system_.firstNotFinite(before.rates);
      if (cause >= 0) trial.worstField = cause;
    }
    if (method_.scheme) {
      trial.values =
          system_.carry(trial.values, state.elapsed + length / 2, length / 2, Turn::AfterReaction, 1);
    } else {
      atEnd_ = {end, atStart_->intervalBegin, trial.values, progress.balance,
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

  static constexpr double epsilon = std::numeric_limits<Real>::epsilon();

  void judge(const ReactionProgress& progress, double length, const Assessment& after, Trial& trial) const {
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const FieldScale& field = progress.fields[f];
      const double size = after.sizes[f];
      // No step can be judged more finely than its round-off.
      const double allowed = method_.tolerance * scaleOf(field, progress.bases[f], size) +
                             4 * epsilon * size + field.noise(epsilon, length, trial.stages) +
                             std::numeric_limits<Real>::min();
      double error = absoluteToleranceOf(f) > 0 ? after.errors[f] : after.errors[f] / allowed;
      if (!std::isfinite(error) || !std::isfinite(size)) error = infinity<double>;
      if (error > trial.error) trial.worstField = f;
      trial.error = std::max(trial.error, error);
      trial.errors.push_back(error);
    }
    trial.sizes = after.sizes;
    // Errors in a rare population are tiny beside the field's size, but they grow exponentially with the
    // population.
    const double growthError = growthErrorFactor * std::pow(length * after.growthRate, 3);
    if (!std::isfinite(growthError)) return;
    trial.growthRate = after.growthRate;
    trial.error = std::max(trial.error, growthError / (method_.tolerance + 4 * epsilon));
  }

  [[noreturn]] void refuse(int field, double elapsed) const {
    const std::string& name = system_.problem().model.fields[field];
    if (sizeof(Real) == 4) throw NeedsDouble{"the field '" + name + "' could not be followed in Single"};
    throw Error(
        "The field '", name, "' stops being finite, or changes faster than any step can follow, at time ",
        method_.startTime + elapsed, ". Check its equation, ",
        absoluteToleranceOf(field) > 0 ? "raise AbsoluteTolerance, " : "", "or end the run before then.",
        rosenbrock_ && system_.conditions().mesh().hasCorrections()
            ? " Beside a sharp peak, skewed cells may dip below 0. If the equations cannot bear that, put "
              "the fields on points."
            : "");
  }

  ReactionSystem<Real>& system_;
  const ReactionMethod method_;
  const bool ratesSwitch_;
  std::optional<Rosenbrock<Real>> rosenbrock_;  ///< on a mesh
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
