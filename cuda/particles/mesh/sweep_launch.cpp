#include "particles/mesh/sweep_launch.h"

#include "core/algorithms/for_each.h"
#include "core/with_constant.h"

namespace kinema {

template <class Real>
void sweepMeshParticles(Context& context, const MeshSweep<Real>& sweep, std::int64_t count, ItemCost cost) {
  withFlag(sweep.stepper.flow.mesh.isSurface(), [&](auto surface) {
    withFlag(sweep.stepper.flow.velocities[1] != nullptr, [&](auto unsteady) {
      forEachItem(context, count, SweepMeshParticles<Real, decltype(surface)::value, unsteady>{sweep}, cost);
    });
  });
}

template void sweepMeshParticles(Context&, const MeshSweep<float>&, std::int64_t, ItemCost);
template void sweepMeshParticles(Context&, const MeshSweep<double>&, std::int64_t, ItemCost);

}  // namespace kinema
