#include "core/algorithms/for_each_gpu.cuh"
#include "particles/mesh/seed_passes.h"
#include "particles/mesh/velocity_passes.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE_FOR(Real)                                \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FindFastest<Real>)                  \
  KINEMA_FOR_EACH_ON_DEVICE(AverageCells<Real>)                     \
  KINEMA_FOR_EACH_ON_DEVICE(StillSolidVertices<Real>)               \
  KINEMA_FOR_EACH_ON_DEVICE(MarkNoSlip<Real>)                       \
  KINEMA_FOR_EACH_ON_DEVICE(MarkSolidCells<Real>)                   \
  KINEMA_FOR_EACH_ON_DEVICE(StoreFreedoms<Real>)                    \
  KINEMA_FOR_EACH_ON_DEVICE(ChooseRoles<Real>)                      \
  KINEMA_FOR_EACH_ON_DEVICE(KeySeeds<Real>)                         \
  KINEMA_FOR_EACH_ON_DEVICE(LocateSeeds<Real>)                      \
  KINEMA_FOR_EACH_ON_DEVICE(RepeatSeeds<Particle<Real, MeshCell>>)  \
  KINEMA_FOR_EACH_ON_DEVICE(KeyParticles<Particle<Real, MeshCell>>) \
  KINEMA_FOR_EACH_ON_DEVICE(GatherItems<Particle<Real, MeshCell>>)  \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(SumDrawRates<Real>)                 \
  KINEMA_FOR_EACH_ON_DEVICE(DrawSeeds<Real>)                        \
  KINEMA_FOR_EACH_ON_DEVICE(ListInletFacets<Real>)
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)

}  // namespace kinema::device
