#pragma once

#include "particles/particle_domain.h"

namespace kinema {

/// Collective. This rank's part of the seeds that the problem's shape gives, as ParticleProblem::seedPoints.
/// They are the same on any number of ranks. Throws Error if the shape misses the fluid.
Buffer seedsInShape(Context& context, ParticleDomain& domain, const ParticleProblem& problem,
                    const SeedRange& own);

/// Collective. The problem's stars, with arms that are shorter in thin cells, so that none spans a boundary
/// layer.
Buffer starsFittedToCells(Context& context, ParticleDomain& domain, const ParticleProblem& problem,
                          const SeedOwners& owners);

}  // namespace kinema
