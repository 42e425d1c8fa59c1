#include "balance/mesh/mesh_operator.h"
#include "core/algorithms/for_each_gpu.cuh"
#include "diffusion/mesh_diffusion.h"

namespace kinema::device {

// clang-format off
#define KINEMA_MESH_DIFFUSION_OPERATIONS(RUN, REDUCE, Real) \
  RUN(ApplyOperator<Real, DiffuseOnMesh<Real, false>>) RUN(ApplyOperator<Real, DiffuseOnMesh<Real, true>>) \
  REDUCE(MeasureOvershoot<Real>) RUN(RemoveOvershoot<Real>)
// clang-format on

KINEMA_MESH_DIFFUSION_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, float)
KINEMA_MESH_DIFFUSION_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, double)

}  // namespace kinema::device
