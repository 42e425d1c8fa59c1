#include "reaction/reaction_simulation.h"

#include "grid/kernels/launch.h"
#include "grid/kernels/pointwise.h"
#include "reaction/single_limits.h"

namespace kinema {
namespace {

State markedAsDouble(State state, const std::string& reason) {
  auto& progress = std::any_cast<ReactionProgress&>(state.details);
  progress.usesDouble = true;
  progress.lapBefore = 0;  // the pace so far was Single's
  progress.shortfall = {reason.empty() ? SingleShortfall::None : SingleShortfall::Fatal, reason};
  return state;
}

}  // namespace

ReactionSimulation::ReactionSimulation(Context& context, ProblemIn problemIn, Options options)
    : context_(context), problemIn_(std::move(problemIn)), options_(std::move(options)) {}

Simulation& ReactionSimulation::solverIn(bool usesDouble) {
  if (usesDouble) {
    single_.reset();
    if (!double_) double_ = std::make_unique<Solver<double>>(context_, problemIn_(true));
    return *double_->stepper;
  }
  double_.reset();
  if (!single_) single_ = std::make_unique<Solver<float>>(context_, problemIn_(false));
  return *single_->stepper;
}

State ReactionSimulation::initialState() {
  std::string reason = options_.reasonForDouble.value_or("");
  if (!options_.reasonForDouble) {
    try {
      State state = solverIn(false).initialState();
      const SingleShortfall& shortfall = progressOf(state).shortfall;
      if (shortfall.kind < options_.leastShortfall) return state;
      reason = shortfall.reason;
    } catch (const NeedsDouble& need) {
      reason = need.reason;
    }
  }
  return markedAsDouble(solverIn(true).initialState(), reason);
}

State ReactionSimulation::widened(const State& state, const std::string& reason) {
  solverIn(true);
  const Grid& grid = double_->system.problem().grid;
  State wide = markedAsDouble(state, reason);
  for (Buffer& field : wide.buffers) {
    const Buffer narrow = std::exchange(field, context_.device().allocate<double>(grid.count()));
    run(context_, Widen{{grid.storedLattice(), field.as<double>()}, narrow.as<float>()});
  }
  return wide;
}

template <class Use>
auto ReactionSimulation::withSolverFor(const State& state, const Use& use) {
  const ReactionProgress& progress = progressOf(state);
  if (progress.usesDouble) return use(solverIn(true), state);
  std::string reason = progress.shortfall.reason;
  try {
    if (progress.shortfall.kind < options_.leastShortfall) return use(solverIn(false), state);
  } catch (const NeedsDouble& need) {
    reason = need.reason;
  }
  return use(solverIn(true), widened(state, reason));
}

double ReactionSimulation::stepEnd(const State& state) {
  return withSolverFor(state, [](Simulation& solver, const State& from) { return solver.stepEnd(from); });
}

State ReactionSimulation::advance(const State& state, double limit) {
  return withSolverFor(state,
                       [&](Simulation& solver, const State& from) { return solver.advance(from, limit); });
}

State ReactionSimulation::partialStep(const State& state, double elapsed) {
  return withSolverFor(
      state, [&](Simulation& solver, const State& from) { return solver.partialStep(from, elapsed); });
}

ReactionSimulation::Report ReactionSimulation::reportOn(const State& state) {
  const auto reportOf = [&](auto& system) {
    const ReactionProblem& problem = system.problem();
    system.enter(
        std::min(problem.clock.justBefore(state.elapsed), problem.forcing.justBefore(state.elapsed)));
    Report report{system.links(), system.reports(state), system.unmatchedPlace(), system.outputs(state)};
    report.outputNotFinite = system.firstNotFinite(report.outputs);
    return report;
  };
  solverIn(progressOf(state).usesDouble);
  return single_ ? reportOf(single_->system) : reportOf(double_->system);
}

}  // namespace kinema
