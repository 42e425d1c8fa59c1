#include "balance/mesh/face_kernels.h"
#include "balance/mesh/mesh_level.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(ListMeshFaces)
KINEMA_FOR_EACH_ON_DEVICE(FindFaceCoordinates)

// clang-format off
#define KINEMA_MESH_BALANCE_OPERATIONS(RUN, Real) \
  RUN(AssembleMeshRows<Real>) RUN(AddMeshFeedLeaks<Real>) RUN(FindVertexValues<Real>) \
  RUN(SubtractCorrections<Real>) RUN(InterpolateVertices<Real>) RUN(ApplyOperator<Real, StoreScaled<Real>>)
// clang-format on

KINEMA_MESH_BALANCE_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, float)
KINEMA_MESH_BALANCE_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, double)

}  // namespace kinema::device
