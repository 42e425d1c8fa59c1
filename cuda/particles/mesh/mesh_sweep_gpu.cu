#include "core/algorithms/for_each_gpu.cuh"
#include "particles/mesh/mesh_sweep.h"

namespace kinema::device {

/// Caps the registers, whose number the rare out-of-line path would otherwise decide.
template <bool Surface, bool Unsteady>
constexpr int itemBlocksPerMultiprocessor<SweepMeshParticles<float, Surface, Unsteady>> =
    residentBlocks(5, itemBlockThreads);

#define KINEMA_INSTANTIATE_FOR(Real)                                \
  KINEMA_FOR_EACH_ON_DEVICE(SweepMeshParticles<Real, false, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(SweepMeshParticles<Real, false, true>)  \
  KINEMA_FOR_EACH_ON_DEVICE(SweepMeshParticles<Real, true, false>)  \
  KINEMA_FOR_EACH_ON_DEVICE(SweepMeshParticles<Real, true, true>)
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)

}  // namespace kinema::device
