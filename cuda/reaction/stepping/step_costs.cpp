#include "reaction/stepping/step_costs.h"

#include <algorithm>
#include <cmath>

#include "reaction/stepping/recurrence.h"

namespace kinema {
namespace {

/// A step of s stages is stable while its length times the stiffness is under (s² − 1) / this.
constexpr double stagesSquaredPerStiffness = 1.54;
constexpr int leastTamedStages = 4;
/// A step that solves the reactions takes one more stage and a dearer assessment, and may be somewhat
/// shorter.
constexpr double extraTamedStages = 4;
/// Past this length times the stiffness, Single loses too much of the 1 in 1 − time·Jacobian.
constexpr double mostSolvedInSingle = 2e4;
constexpr double stagesPerDiffusionSolve = 320;
constexpr double stagesPerFourthOrderSolve = 1500;

}  // namespace

// Round-off grows with the square of the number of stages. Solving the transport counts for less in Single,
// or no step after the longest explicit one could ever be worth it.
StepCosts::StepCosts(bool isSingle, bool alwaysSolvesReactions, bool hasFourthOrder, bool hasSums,
                     double ofTaming)
    : isSingle_(isSingle),
      alwaysSolvesReactions_(alwaysSolvesReactions),
      maySolveBoth_(!hasFourthOrder && !hasSums),
      mostStages_(isSingle ? 64 : 10000),
      ofTaming_(alwaysSolvesReactions ? 1 : ofTaming),
      ofSolvingTransport_(hasFourthOrder
                              ? stagesPerFourthOrderSolve
                              : std::min(stagesPerDiffusionSolve, (mostStepGrowth - 1) * mostStages_)) {}

double StepCosts::stagesFor(double length, const StepPlan& plan) {
  const auto covering = [](double product) {
    return std::ceil(std::sqrt(1 + stagesSquaredPerStiffness * product));
  };
  const double product = length * plan.stiffnessLeft;
  if (!plan.solvesReactions) return covering(product);
  // Past this many, a search would gain little, and two more stages always do.
  constexpr int mostSearched = 16;
  const double least = std::max<double>(leastTamedStages, covering(2 * product));
  for (int stages = int(std::min<double>(least, mostSearched)); stages < mostSearched; ++stages) {
    if (covering(product + Recurrence(stages).bestDamped(product)) <= stages) return stages;
  }
  return least + 2;
}

double StepCosts::longestWithReactionsSolved(double stiffness) const {
  return isSingle_ ? mostSolvedInSingle / stiffness : infinity<double>;
}

StepPlan StepCosts::inStages(double length, bool solvesReactions, const Stiffness& stiffness,
                             double longest) const {
  StepPlan plan{solvesReactions, false, solvesReactions ? stiffness.ofTransport : stiffness.total};
  plan.longestStep = 0.95 * (mostStages_ * mostStages_ - 1) / stagesSquaredPerStiffness / plan.stiffnessLeft;
  if (solvesReactions)
    plan.longestStep = std::min(plan.longestStep / 2, longestWithReactionsSolved(stiffness.total));
  plan.longestStep = std::min(plan.longestStep, longest);
  const double step = std::min(length, plan.longestStep);
  const double stages = stagesFor(step, plan);
  plan.cost = (solvesReactions ? ofTaming_ * (stages + extraTamedStages) : stages) *
              (step < length ? length / step : 1);
  return plan;
}

bool StepCosts::maySolveReactions(double length, double stiffness) const {
  return alwaysSolvesReactions_ ||
         inStages(length, false, {stiffness}).cost > ofTaming_ * (leastTamedStages + extraTamedStages);
}

bool StepCosts::maySolveTransport(double length, double stiffness) const {
  return inStages(length, false, {stiffness}).cost > ofSolvingTransport_;
}

StepPlan StepCosts::cheapest(double length, const Stiffness& stiffness, const AccurateLengths& limits) const {
  const bool maySolveReactions = std::isfinite(stiffness.ofTransport);
  StepPlan best = !maySolveReactions       ? inStages(length, false, stiffness)
                  : alwaysSolvesReactions_ ? inStages(length, true, stiffness)
                                           : inStages(length, false, stiffness, limits.withExplicitReactions);
  const auto consider = [&](const StepPlan& plan) { best = plan.cost < best.cost ? plan : best; };
  if (maySolveReactions) consider(inStages(length, true, stiffness));
  if (!std::isfinite(stiffness.ofReactions)) return best;
  const auto solvingTransport = [&](bool solvesReactions, double longest, double cost) {
    longest = std::min(longest, limits.withSolvedTransport);
    return StepPlan{solvesReactions, true, stiffness.ofReactions, longest,
                    cost * std::max(1.0, length / longest)};
  };
  if (!alwaysSolvesReactions_ || !maySolveBoth_)
    consider(solvingTransport(false, mostStiffnessOfReactions / stiffness.ofReactions, ofSolvingTransport_));
  if (maySolveReactions && maySolveBoth_) {
    consider(solvingTransport(true, longestWithReactionsSolved(stiffness.ofReactions),
                              (alwaysSolvesReactions_ ? 1 : 1.1) * ofSolvingTransport_));
  }
  return best;
}

}  // namespace kinema
