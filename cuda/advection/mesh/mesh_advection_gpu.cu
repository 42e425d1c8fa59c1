#include "advection/mesh/landing_kernels.h"
#include "advection/mesh/stiff_kernels.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(WeighTurnovers)
KINEMA_FOR_EACH_ON_DEVICE(NumberStiff)
KINEMA_FOR_EACH_ON_DEVICE(ListStiff)

// clang-format off
#define KINEMA_MESH_ADVECTION(RUN, REDUCE, Real) \
  RUN(FindTurnovers<Real>) REDUCE(WeighFlow<Real>) RUN(PlanSamples<Real>) RUN(PlanFaces<Real>) \
  RUN(SendValues<Real>) RUN(MixValues<Real>) RUN(MarkStiff<Real>) RUN(AssembleStiff<Real, float>) \
  RUN(AssembleStiff<Real, double>) REDUCE(MixStiff<Real>) RUN(FindStiffResiduals<Real>) RUN(SendNewValues<Real>) \
  RUN(FlattenLandings<Real>) RUN(InterpolateToVertices<Real>) RUN(CarryAlongPaths<Real>) \
  RUN(FindPathErrors<Real>) RUN(CorrectAlongPaths<Real>)
// clang-format on

KINEMA_MESH_ADVECTION(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, float)
KINEMA_MESH_ADVECTION(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, double)

}  // namespace kinema::device
