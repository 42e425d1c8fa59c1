#include "core/algorithms/for_each_gpu.cuh"
#include "steady/projection_kernels.h"
#include "steady/steady_kernels.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(MarkNonZero)
KINEMA_FOR_EACH_ON_DEVICE(ClampValues)
KINEMA_FOR_EACH_ON_DEVICE(StoreSolution<float>)
KINEMA_FOR_EACH_ON_DEVICE(StoreSolution<double>)
KINEMA_FOR_EACH_ON_DEVICE(FindFalseDiffusion)
KINEMA_FOR_EACH_ON_DEVICE(MarkEnd)
KINEMA_REDUCE_ITEMS_ON_DEVICE(FindFloating)
KINEMA_REDUCE_ITEMS_ON_DEVICE(FindMoments)
KINEMA_REDUCE_ITEMS_ON_DEVICE(IntegrateDiffusivity)
KINEMA_REDUCE_ITEMS_ON_DEVICE(GuessConcentration)

KINEMA_FOR_EACH_ON_DEVICE(AssembleProjection<float>)
KINEMA_FOR_EACH_ON_DEVICE(AssembleProjection<double>)
KINEMA_FOR_EACH_ON_DEVICE(FindOutflows)
KINEMA_FOR_EACH_ON_DEVICE(ProjectVelocity<float>)
KINEMA_FOR_EACH_ON_DEVICE(ProjectVelocity<double>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureDivergence)

}  // namespace kinema::device
