#include <algorithm>
#include <optional>

#include "balance/mesh/mesh_geometry.h"
#include "core/error.h"
#include "equations/analysis/structure.h"
#include "reaction/gershgorin.h"
#include "reaction/reaction_solver.h"
#include "reaction/single_limits.h"
#include "reaction/stepping/recurrence.h"
#include "reaction/stepping/step_planner.h"

namespace kinema {
namespace {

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
/// With noise, a step's error may also be this share of the most that the noise adds in the step, or of the
/// field's size if that is less.
constexpr double errorPerKick = 0.02;
/// The share by which the strength of the noise may change in a step, unless that takes steps of under this
/// fraction of Duration.
constexpr double mostChangeOfNoise = 0.2;
constexpr double shortestStepForNoise = 1e-4;
/// A step's length times a rate that noise stirs. At this, that mode's variance is 8% low.
constexpr double mostStiffnessWithNoise = 0.5;
/// To reject a step for the noise that it drew would bias the noise. So errors up to this only shorten the
/// next.
constexpr double mostErrorWithNoise = 8;
/// A jump in a stiff rate starts a transient that no step may resolve. It has this many steps to die away.
constexpr int mostShortestSteps = 200;
/// A lap is the steps between two projections of how many steps the run will take.
constexpr int stepsPerLap = 4096;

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
        ratesSwitch_(equations::ratesSwitch(system.problem().model)),
        hasNoise_(system.problem().model.hasNoise()),
        planner_(system) {}

  State initialState() override {
    State state;
    state.buffers = system_.initialValues();
    ReactionProgress progress;
    progress.bases.resize(system_.fieldCount());
    progress.step = method_.duration * (system_.problem().model.ratesUseTime ? firstForcedStep : 0.01);
    const Fields start = system_.beginStep(state);
    system_.review(state, start, acceptableStiffness(10 * progress.step), progress);
    progress.step = std::min(progress.step, 1 / progress.stiffness);
    if (hasNoise_) progress.step = std::min(0.1 * progress.step, shortestStepForNoise * method_.duration);
    state.details = progress;
    if (method_.duration == 0) return state;
    planner_.checkStiffness(
        0, planner_.stiffnessOf(state, start, progress.stiffness, method_.duration, progress));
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
    const Trial trial = attempt(state, system_.beginStep(state), elapsed, wholeStep, progress);
    if (const int field = system_.firstNotFinite(trial.values); field >= 0) refuse(field, elapsed);
    system_.endStep(trial.values);
    return {elapsed, state.steps + 1, wholeStep, trial.values, state.details};
  }

private:
  using Assessment = typename ReactionPasses<Real>::Assessment;
  using Turn = typename ReactionSystem<Real>::Turn;

  using Noise = typename ReactionPasses<Real>::Noise;

  struct Trial {
    Fields values;
    Stiffness stiffness;
    StepPlan plan{};
    double longestForNoise = infinity<double>;
    bool hidesGrowth = false;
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
    const double fraction = looksForForcing()           ? longestForcedStep
                            : ratesSwitch_ || hasNoise_ ? longestSwitchedStep
                                                        : 1;
    return std::min(system_.flowBounds().preferred,
                    method_.timeStep > 0 ? method_.timeStep : method_.duration * fraction);
  }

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
        steps, concat("at time ", method_.startTime + state.elapsed, " steps are only ", step,
                      " long. If a field stays near 0", hasNoise_ ? ", or noise stirs a fast reaction" : "",
                      ", set AbsoluteTolerance to an error that would not matter. "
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
    double mostGrowth = StepCosts::mostStepGrowth;
    const double shortest = 1e-14 * state.elapsed + 1e-30 * method_.duration;
    for (double wanted = std::min(std::max(progress.step, shortest), longestStep());; mostGrowth = 1) {
      const double end = state.elapsed + wanted * (1 + 1e-6) >= horizon ? horizon : state.elapsed + wanted;
      const double length = end - state.elapsed;
      const Trial trial = attempt(state, start, end, length, progress);
      double accurate = length * std::clamp(0.8 / std::cbrt(trial.error), 0.1, mostGrowth);
      // A new length needs new matrices.
      if (trial.plan.solvesTransport && accurate > 0.87 * length && accurate < 1.2 * length)
        accurate = length;
      accurate = std::min({accurate, trial.longestForNoise, longestStep()});
      const double stable =
          planner_.longestNext(state, trial.plan, trial.error, accurate, trial.stiffness, progress);
      allowForChatter(trial, progress);
      const bool isAccurate = trial.error <= (hasNoise_ ? mostErrorWithNoise : 1);
      if (length > 0 && (isAccurate || (wanted <= shortest && passesTransient(trial, length, progress)))) {
        progress.shortestSteps =
            isAccurate && wanted > 100 * shortest ? 0 : progress.shortestSteps + (isAccurate ? 0 : 1);
        if (accurate > stable) planner_.checkStiffness(end, trial.stiffness, accurate);
        progress.step =
            end == horizon && stable >= accurate ? std::max(accurate, wanted) : std::min(accurate, stable);
        progress.stages = trial.stages;
        for (std::size_t f = 0; f < trial.sizes.size(); ++f) progress.bases[f].size = trial.sizes[f];
        system_.endStep(trial.values);
        State next{end, state.steps + 1, length, trial.values};
        if (isReviewedAt(next.steps)) review(next, trial.growthRate, progress);
        next.details = std::move(progress);
        return next;
      }
      if (!(wanted > shortest)) refuse(trial.worstField, state.elapsed);
      wanted = std::max(shortest, std::min(accurate, stable));
    }
  }

  /// Whether a step that cannot be shortened may stand. What it gets wrong must decay, and far faster than
  /// the run.
  bool passesTransient(const Trial& trial, double length, const ReactionProgress& progress) const {
    return sizeof(Real) == 8 && std::isfinite(trial.error) && !trial.hidesGrowth &&
           length * trial.growthRate < 1e-3 && trial.stiffness.total * method_.duration > 1e6 &&
           progress.shortestSteps < mostShortestSteps;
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
  Trial attempt(const State& state, const Fields& fields, double end, double wholeStep,
                ReactionProgress& progress) {
    const double length = end - state.elapsed;
    const Fields start = system_.carry(fields, state.elapsed, length / 2, Turn::BeforeReaction, 0);
    const Noise noise(system_.passes(), state.elapsed, start, length, wholeStep, state.steps);
    if (hasNoise_) atStart_ = atEnd_ = std::nullopt;
    const Assessment before = assessed(state.elapsed, start, progress.balance);
    atEnd_.reset();

    double stiffness = gershgorinBound(before.sensitivities, progress.balance);
    if (stiffness > 2 * progress.stiffness && stiffness > acceptableStiffness(length)) {
      system_.balance(state.elapsed, start, acceptableStiffness(length), progress);
      stiffness = progress.stiffness;
    }
    Trial trial{start,
                planner_.stiffnessOf(state, start, stiffness, StepCosts::mostStepGrowth * length, progress)};
    trial.plan = planner_.planFor(state, length, trial.stiffness, progress);
    typename ReactionPasses<Real>::Step step{start, before.rates, length};
    step.lookAhead = std::min(lookAhead * method_.duration, 1 / stiffness);
    step.relativeTolerance = method_.tolerance + 4 * epsilon;
    step.absoluteTolerances = method_.absoluteTolerances;
    for (int f = 0; f < system_.fieldCount(); ++f) {
      if (absoluteToleranceOf(f) > 0)
        step.absoluteTolerances[f] +=
            errorPerKick * std::min(length * noise.sizes()[f], progress.bases[f].size);
    }
    Assessment after;
    const double pieces = looksForForcing() ? length / (method_.duration * widestForcedGap) : 0;
    if (trial.plan.solvesTransport) {
      std::tie(trial.values, after) = planner_.rosenbrock()->take(
          state.elapsed, end, step, trial.stiffness.implicit, trial.plan.solvesReactions, progress.balance,
          std::max(1, int(std::ceil(pieces))));
      trial.stages = 8 / (length * stiffness);
    } else {
      // The widest gap between s stages is under 2/s of the step.
      const double needed = std::max(StepCosts::stagesFor(length, trial.plan), std::ceil(2 * pieces));
      const int stages = int(std::clamp(needed, 2.0, 2 * planner_.mostStages()));
      const Recurrence recurrence(stages);
      trial.stages = stages;
      if (trial.plan.solvesReactions) {
        // Transport may cancel a reaction that is no faster than itself, and leave a slow mode. That must not
        // be tamed.
        step.kineticsTime = 2 * length / recurrence.bestDamped(length * trial.plan.stiffnessLeft);
        trial.stages *= std::min(1.0, (trial.plan.stiffnessLeft + 2 / step.kineticsTime) / stiffness);
      }
      trial.values = runStages(state.elapsed, step, recurrence);
      system_.hold(end, trial.values);
      after = system_.passes().assess(end, trial.values, step, {progress.balance});
    }
    judge(progress, length, after, noise, trial);
    if (hasNoise_ && trial.error <= mostErrorWithNoise)
      followNoise(end, length, noise, before, progress, trial);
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
  Fields runStages(double elapsed, const typename ReactionPasses<Real>::Step& step,
                   const Recurrence& recurrence) {
    const auto stage = [&](double time, const Fields& last, const Fields& older, const Fields& rates,
                           const std::array<double, 6>& weights) {
      return system_.passes().stage(time, step.start, last, older, rates, weights, step.kineticsTime);
    };
    Fields rates = step.startRates;
    if (step.kineticsTime > 0) rates = stage(elapsed, rates, rates, rates, {0, 0, 1, 0, 0, 0});
    Fields older = rates;
    Fields last = rates;
    for (int j = 2; j <= recurrence.stages(); ++j) {
      const double time = elapsed + step.length * recurrence.time(j - 1);
      older = std::exchange(last, stage(time, last, older, rates, recurrence.weights(j, step.length)));
    }
    return last;
  }

  /// Limits the next step in two ways. It must resolve whatever the noise stirs, even where that is far
  /// weaker than elsewhere. And noise keeps the strength that it had at the step's start, so that must change
  /// little.
  void followNoise(double end, double length, const Noise& noise, const Assessment& before,
                   const ReactionProgress& progress, Trial& trial) const {
    const std::vector<double> changes = noise.changes(end, trial.values);
    const auto limitTo = [&](double longest) {
      trial.longestForNoise = std::min(trial.longestForNoise, longest);
    };
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const double negligible =
          std::max(absoluteToleranceOf(f),
                   method_.tolerance * scaleOf(progress.fields[f], progress.bases[f], trial.sizes[f]));
      const double rate = before.sensitivities[f] / progress.balance[f];
      if (noise.sizes()[f] * std::sqrt(length / (2 * rate)) > absoluteToleranceOf(f))
        limitTo(mostStiffnessWithNoise / rate);
      if (!(length * changes[f] > negligible)) continue;
      const double longest =
          length * std::max(0.2, std::pow(mostChangeOfNoise * noise.sizes()[f] / changes[f], 2));
      limitTo(std::max(longest, shortestStepForNoise * method_.duration));
    }
  }

  static constexpr double epsilon = std::numeric_limits<Real>::epsilon();

  void judge(const ReactionProgress& progress, double length, const Assessment& after, const Noise& noise,
             Trial& trial) const {
    for (int f = 0; f < system_.fieldCount(); ++f) {
      const FieldScale& field = progress.fields[f];
      const double size = after.sizes[f];
      // No step can be judged more finely than its round-off.
      const double allowed = method_.tolerance * scaleOf(field, progress.bases[f], size) +
                             4 * epsilon * size + field.noise(epsilon, length, trial.stages) +
                             errorPerKick * std::min(length * noise.sizes()[f], size) +
                             std::numeric_limits<Real>::min();
      double error = absoluteToleranceOf(f) > 0 ? after.errors[f] : after.errors[f] / allowed;
      if (!std::isfinite(error) || !std::isfinite(size)) error = infinity<double>;
      if (error > trial.error) trial.worstField = f;
      trial.error = std::max(trial.error, error);
      trial.errors.push_back(error);
    }
    trial.sizes = after.sizes;
    trial.hidesGrowth = after.hidesGrowth;
    if (after.hidesGrowth) trial.error = std::max(trial.error, 2 * mostErrorWithNoise);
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
        system_.problem().grid.mesh && asMesh(system_.conditions().geometry()).hasCorrections()
            ? " Beside a sharp peak, skewed cells may dip below 0. If the equations cannot bear that, put "
              "the fields on points."
            : "");
  }

  ReactionSystem<Real>& system_;
  const ReactionMethod method_;
  const bool ratesSwitch_;
  const bool hasNoise_;
  StepPlanner<Real> planner_;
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
