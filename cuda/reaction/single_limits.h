// Finds out, before harm is done, that a reaction needs more range or more digits than Single has.
#pragma once

#include "reaction/reaction_problem.h"
#include "reaction/reaction_progress.h"

namespace kinema {

/// A step cannot be taken in Single. Every rank throws this at once, and the step is taken in Double.
struct NeedsDouble {
  std::string reason;  ///< worded to follow "because"
};

/// Why the run needs Double, judged from the equations, the times and the grid alone; empty if Single may do.
/// `reach` is the largest magnitude of each world coordinate.
std::string whyProblemNeedsDouble(const ReactionProblem& problem, const std::array<double, 3>& reach);

/// Judged from the review in `progress`, made after this many steps, and from the range of each input.
SingleShortfall shortfallOfSingle(const ReactionProblem& problem, const std::vector<ValueRange>& inputs,
                                  const ReactionProgress& progress, double elapsed, double steps);

}  // namespace kinema
