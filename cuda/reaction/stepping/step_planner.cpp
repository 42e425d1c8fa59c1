#include "reaction/stepping/step_planner.h"

#include "core/error.h"
#include "equations/analysis/structure.h"
#include "reaction/passes/kinetics.h"
#include "reaction/single_limits.h"

namespace kinema {
namespace {

/// The limit on the passes of the whole run, projected from its stiffness.
constexpr double mostPasses = 1e8;
/// The most steps that Single takes only because it cannot solve for a longer one.
constexpr double mostStepsInSingle = 2000;
/// The stiffness of the transport is found again after this many steps, or when a step fails.
constexpr int stepsPerTransportBound = 8;
/// A mean can cancel a reaction outright, as in mean(u) - u. Only rates this many times faster are tamed,
/// which slows the rest by under 0.1%.
constexpr double marginOverSums = 64;

/// Stiff reactions cost an explicit step its accuracy as well as stages, and only a trial shows how much. So
/// six steps in every 64 solve them: the first few must damp what the explicit ones left.
bool triesSolving(std::int64_t steps) {
  return steps % 64 >= 32 && steps % 64 < 38;
}

/// In a trial, explicit reactions count as hopeless.
AccurateLengths limitsFor(std::int64_t steps, double length, const Stiffness& stiffness,
                          const ReactionProgress& progress) {
  const bool isTrial =
      triesSolving(steps) && stiffness.ofTransport < stiffness.total / 4 && length * stiffness.total > 2;
  return {isTrial ? length / 1000 : progress.longestExplicit * (1 + 1e-5),
          progress.longestSolved * (1 + 1e-5)};
}

double roundedDown(double value) {
  return std::pow(10, std::floor(std::log10(value)));
}

}  // namespace

template <class Real>
StepPlanner<Real>::StepPlanner(ReactionSystem<Real>& system)
    : system_(system),
      hasFourthOrder_(equations::fourthOrderCount(system.problem().model) > 0),
      hasSums_(equations::ratesHaveSums(system.problem().model)),
      costs_(sizeof(Real) == 4, system.problem().method.stepping == Stepping::Stiff && !hasSums_,
             hasFourthOrder_, hasSums_, costOfTaming(system.problem().model)),
      rosenbrock_(system.problem().grid.mesh || hasFourthOrder_ ? std::make_unique<Rosenbrock<Real>>(system)
                                                                : nullptr) {}

template <class Real>
Stiffness StepPlanner<Real>::stiffnessOf(const State& state, const Fields& values, double total,
                                         double length, ReactionProgress& progress) {
  Stiffness found{total};
  const bool mayTry = triesSolving(state.steps) && costs_.canSolveReactions() &&
                      length * total > 2 * StepCosts::mostStepGrowth;
  if (mayTry || progress.solvedReactions || costs_.maySolveReactions(length, total)) {
    if (double(state.steps) - progress.transportFoundAt >= stepsPerTransportBound) {
      progress.stiffnessOfTransport =
          std::min(total, system_.stiffnessOfTransport(state.elapsed, values, progress));
      if (hasSums_)
        progress.stiffnessOfTransport +=
            marginOverSums * system_.stiffnessOfTransport(state.elapsed, values, progress, true);
      progress.transportFoundAt = double(state.steps);
    }
    found.ofTransport = progress.stiffnessOfTransport;
  }
  const double left = std::min(total, found.ofTransport);
  if (!rosenbrock_ || !costs_.maySolveTransport(length, left)) return found;
  found.implicit = rosenbrock_->transportOf(state.elapsed, values);
  if (!(rosenbrock_->stiffnessOf(found.implicit, state.elapsed) > left / 8)) return found;
  found.ofReactions = system_.stiffnessOfReactions(state.elapsed, values,
                                                   StepCosts::mostStiffnessOfReactions / length, progress);
  return found;
}

template <class Real>
StepPlan StepPlanner<Real>::planFor(const State& state, double length, const Stiffness& stiffness,
                                    const ReactionProgress& progress) const {
  return costs_.cheapest(length, stiffness, limitsFor(state.steps, length, stiffness, progress));
}

template <class Real>
double StepPlanner<Real>::longestNext(const State& state, const StepPlan& plan, double error, double accurate,
                                      const Stiffness& stiffness, ReactionProgress& progress) const {
  progress.solvedReactions = plan.solvesReactions;
  progress.longestExplicit = plan.solvesReactions ? 1.05 * progress.longestExplicit : accurate;
  // Where its matrix is far from the Jacobian, an implicit step must be shorter than an explicit one.
  progress.longestSolved = !plan.solvesTransport ? 1.2 * progress.longestSolved
                           : error > 1           ? accurate
                                                 : infinity<double>;
  if (error > 1) progress.transportFoundAt = -infinity<double>;
  return costs_
      .cheapest(accurate, stiffness,
                limitsFor(state.steps + (error > 1 ? 0 : 1), accurate, stiffness, progress))
      .longestStep;
}

template <class Real>
void StepPlanner<Real>::checkStiffness(double elapsed, const Stiffness& stiffness, double accurate) const {
  const ReactionMethod& method = system_.problem().method;
  const double left = method.duration - elapsed;
  const StepPlan plan = costs_.cheapest(left, stiffness, {});
  // Double takes more stages in a step, and can solve for longer ones.
  if (sizeof(Real) == 4 && (plan.cost > mostPasses / 100 ||
                            (plan.solvesReactions && left > mostStepsInSingle * plan.longestStep) ||
                            (hasFourthOrder_ && accurate > 4 * plan.longestStep))) {
    throw NeedsDouble{"the equations are too stiff for Single"};
  }
  if (!(plan.cost > mostPasses)) return;
  throw Error("The equations are too stiff: at time ", method.startTime + elapsed, " their fastest rate is ",
              plan.stiffnessLeft, ", so the run would take over 100,000,000 passes. Shorten Duration to ",
              roundedDown(elapsed + left * mostPasses / plan.cost / 10), " or less, or ",
              std::isfinite(stiffness.ofTransport) ? "use a coarser grid or slower diffusion."
                                                   : "replace the fastest reaction with its equilibrium.");
}

template class StepPlanner<float>;
template class StepPlanner<double>;

}  // namespace kinema
