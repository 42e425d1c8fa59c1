#include "core/algorithms/for_each_gpu.cuh"
#include "particles/grid/particle_bins.h"
#include "particles/grid/particle_sweep.h"
#include "particles/grid/texel_passes.h"
#include "particles/output/lyapunov.h"

namespace kinema::device {

/// Caps the registers, whose number the rare out-of-line path would otherwise decide.
template <bool Flat, bool Unsteady, bool Hardware>
constexpr int itemBlocksPerMultiprocessor<SweepParticles<float, Flat, Unsteady, Hardware>> =
    residentBlocks(Unsteady && !Flat ? 4 : 6, itemBlockThreads);

#define KINEMA_INSTANTIATE_FOR(Real)                                   \
  KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<Real, false, false, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<Real, false, true, false>)  \
  KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<Real, true, false, false>)  \
  KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<Real, true, true, false>)   \
  KINEMA_FOR_EACH_ON_DEVICE(PackVelocity<Real>)                        \
  KINEMA_FOR_EACH_ON_DEVICE(UnstretchParallels<Real>)                  \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FindTexelScales<Real>)                 \
  KINEMA_FOR_EACH_ON_DEVICE(CreateParticles<Real>)                     \
  KINEMA_FOR_EACH_ON_DEVICE(BinParticles<Real>)                        \
  KINEMA_FOR_EACH_ON_DEVICE(OrderById<Real>)                           \
  KINEMA_FOR_EACH_ON_DEVICE(FindLyapunovExponents<Real>)
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)
KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<float, false, false, true>)
KINEMA_FOR_EACH_ON_DEVICE(SweepParticles<float, false, true, true>)

}  // namespace kinema::device
