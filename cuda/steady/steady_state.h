#pragma once

#include "balance/implicit/balance_system.h"
#include "core/devices/device_choice.h"

namespace kinema {

/// One field's steady state. Buffers are over the window, on the device.
struct SteadyField {
  Buffer values;               ///< NaN where there is none
  std::array<Buffer, 3> flux;  ///< diffusive, along the world's axes
  Buffer links;                ///< 0 where there is no value; empty if there is one everywhere
  double total = 0;
  PatchFluxes fluxes{};
  SolveReport report;
  std::vector<std::string> warnings;
};

/// Collective. Throws Error if there is no steady state, or many, or the solve does not converge.
template <class Real>
SteadyField solveSteadyState(Balance& balance, const Balance::Field& field, const LinearSolver::Goal& goal);

/// Collective. Fills in all that follows from a solution in Double, in which the samples that are not
/// `anchored` have no value. With no marks, all have. The result takes its values from `shown`.
template <class Real>
void completeSteadyField(Balance& balance, const Balance::Solution& solution, const Buffer& shown,
                         const Buffer& anchored, SteadyField& result);

/// What a solve for one field needs, with `planes` further arrays of `valueBytes` beside it.
MemoryNeed steadyMemoryNeed(const Grid& grid, std::size_t valueBytes, double planes, bool variesInSpace,
                            bool hasFlow);

/// The halo that a solve needs.
inline constexpr int steadyHalo = 2;

}  // namespace kinema
