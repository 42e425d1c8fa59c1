#pragma once

#include "particles/particle_problem.h"

namespace kinema {

/// Collective. This rank's part of the problem's seeds, spread at random and evenly by volume over the
/// samples that `links` says are fluid: all, if it is empty. Three numbers a point, on the device.
template <class Real>
Buffer seedsFillingFluid(Context& context, const ParticleProblem& problem, const SeedRange& own,
                         const Buffer& links);

}  // namespace kinema
