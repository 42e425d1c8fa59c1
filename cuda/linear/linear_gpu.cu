#include "core/algorithms/for_each_gpu.cuh"
#include "linear/aggregation_kernels.h"
#include "linear/vectors.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(Handshake)
KINEMA_FOR_EACH_ON_DEVICE(LookUpParents)
KINEMA_FOR_EACH_ON_DEVICE(KeyByParent)
KINEMA_FOR_EACH_ON_DEVICE(FindChildStarts)
KINEMA_FOR_EACH_ON_DEVICE(BoundCoarseRows)
KINEMA_FOR_EACH_ON_DEVICE(ScaleVector<float, double>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureVector)

// clang-format off
#define KINEMA_LINEAR_OPERATIONS(RUN, REDUCE, Real) \
  RUN(CombineVectors<Real>) RUN(ScaleVector<double, Real>) REDUCE(DotWithTwo<Real>) REDUCE(TakeIteration<Real>) \
  RUN(PassOverRows<Real, MatrixPass::Product>) RUN(PassOverRows<Real, MatrixPass::Residual>) \
  RUN(PassOverRows<Real, MatrixPass::Start>) RUN(PassOverRows<Real, MatrixPass::Relax>) \
  RUN(SumChildren<Real>) RUN(TakeFromParents<Real>) RUN(FindMasses<Real>) RUN(ChooseMates<Real>) \
  RUN(FindLeaders<Real>) RUN(SumCoarseRows<Real>) RUN(PackRows<Real>)
// clang-format on

KINEMA_LINEAR_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, float)
KINEMA_LINEAR_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, double)

}  // namespace kinema::device
