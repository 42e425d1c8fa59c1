#pragma once

#include "core/context.h"
#include "particles/mesh/mesh_sweep.h"

namespace kinema {

/// Runs the kernel that suits the sweep's mesh and flow.
template <class Real>
void sweepMeshParticles(Context& context, const MeshSweep<Real>& sweep, std::int64_t count, ItemCost cost);

}  // namespace kinema
