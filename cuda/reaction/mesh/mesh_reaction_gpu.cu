#include "core/algorithms/for_each_gpu.cuh"
#include "reaction/mesh/conduction_kernels.h"
#include "reaction/stepping/rosenbrock_kernels.h"

namespace kinema::device {

// clang-format off
#define KINEMA_MESH_REACTION_OPERATIONS(RUN, REDUCE, Real) \
  RUN(FindFloors<Real>) RUN(Conduct<Real>) RUN(FindDefects<Real>) \
  REDUCE(MeasureErrors<Real>)
// clang-format on

KINEMA_MESH_REACTION_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, float)
KINEMA_MESH_REACTION_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, double)

}  // namespace kinema::device
