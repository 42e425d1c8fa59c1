#pragma once

#include "particles/grid/grid_problem.h"

namespace kinema {

/// Collective. This rank's part of the seeds, spread at random and evenly by volume over the
/// samples that `links` says are fluid: all, if it is empty. Three numbers a point, on the device.
template <class Real>
Buffer seedsFillingFluid(Context& context, const GridProblem& problem, std::uint64_t randomSeed,
                         const SeedRange& own, const Buffer& links);

}  // namespace kinema
