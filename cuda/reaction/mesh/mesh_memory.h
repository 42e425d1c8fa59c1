#pragma once

#include "reaction/reaction_problem.h"

namespace kinema {

/// About what a reaction holds on a mesh that it would not hold on a grid of as many samples.
double meshReactionBytes(const ReactionProblem& problem, std::size_t valueBytes);

}  // namespace kinema
