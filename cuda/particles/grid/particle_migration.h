// Keeps each particle on the rank that owns its cell.
#pragma once

#include "core/context.h"
#include "grid/windows/partition.h"
#include "particles/grid/particle_grid.h"
#include "particles/particle_set.h"

namespace kinema {

/// Rounds a count up to one of a few capacities, so that the pool can reuse the buffers of a set of particles
/// whose size changes at every step.
std::int64_t roundedCapacity(std::int64_t count);

/// Collective. Hands each particle to the rank that owns its cell.
template <class Real>
ParticleSet migrate(Context& context, const Partition& partition, const ParticleGrid<Real>& grid,
                    const ParticleSet& set);

}  // namespace kinema
