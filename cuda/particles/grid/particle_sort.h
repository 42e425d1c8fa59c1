#pragma once

#include "core/context.h"
#include "particles/grid/particle_grid.h"

namespace kinema {

/// Copies particles so that those near each other in the grid are near each other in memory. `order`,
/// which may be null, receives where each came from.
template <class Real>
void sortParticles(Context& context, const ParticleGrid<Real>& grid, const Particle<Real>* from,
                   std::int64_t count, Particle<Real>* to, std::int32_t* order);

}  // namespace kinema
