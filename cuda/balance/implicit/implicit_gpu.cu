#include "balance/implicit/block_kernels.h"
#include "balance/implicit/system_kernels.h"
#include "core/algorithms/for_each_gpu.cuh"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

template <class Real, Weights Kind, MatrixPass Pass>
struct Tuning<PassOverGrid<Real, Kind, Pass>>
    : Tuned<sizeof(Real) == 4 && Kind != Weights::Stored ? 8 : 4, Kind == Weights::Even ? 3 : 2> {};

KINEMA_GRID_STENCIL_OPERATIONS(KINEMA_RUN_ON_DEVICE)

KINEMA_FOR_EACH_ON_DEVICE(WriteParents)
KINEMA_FOR_EACH_ON_DEVICE(FindRoles)
KINEMA_FOR_EACH_ON_DEVICE(MarkHeld)
KINEMA_FOR_EACH_ON_DEVICE(FillUnknowns)
KINEMA_REDUCE_ITEMS_ON_DEVICE(FindImbalances)
KINEMA_REDUCE_ITEMS_ON_DEVICE(AddFeedImbalances)

// clang-format off
#define KINEMA_LEVEL_OPERATIONS(RUN, Real) \
  RUN(AssembleStencil<Real>) RUN(AddFeedLeaks<Real>) RUN(LabelBlocks<Real>) RUN(SumBlockRows<Real>) \
  RUN(SumBlocks<Real>) RUN(TakeFromBlocks<Real>)
// clang-format on

KINEMA_LEVEL_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, float)
KINEMA_LEVEL_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, double)

}  // namespace kinema::device
