// The two ways of taking a reaction through time. A state's buffers are the fields.
#pragma once

#include "core/devices/device_choice.h"
#include "reaction/reaction_system.h"

namespace kinema {

/// Second-order Runge-Kutta-Chebyshev steps (Sommeijer, Shampine and Verwer's RKC). Accuracy sets the
/// length of a step, and stability the number of its stages: s of them cover about s²/3 Euler steps.
/// Stiff reactions and stiff transport are solved for when that costs less.
template <class Real>
std::unique_ptr<Simulation> makeChebyshevSolver(ReactionSystem<Real>& system);

/// Forward Euler steps of one length.
template <class Real>
std::unique_ptr<Simulation> makeEulerSolver(ReactionSystem<Real>& system);

template <class Real>
std::unique_ptr<Simulation> makeReactionSolver(ReactionSystem<Real>& system) {
  return system.problem().method.stepping == Stepping::Euler ? makeEulerSolver(system)
                                                             : makeChebyshevSolver(system);
}

/// The halo width: how many samples away one pass reads.
int reactionHalo(const Grid& grid, const ReactionMethod& method);

/// The peak memory of a problem. Its buffers need not be allocated yet.
MemoryNeed reactionMemoryNeed(const ReactionProblem& problem, std::size_t valueBytes, const Device& where);

}  // namespace kinema
