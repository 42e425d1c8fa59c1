#include "grid/kernels/columns_gpu.cuh"
#include "grid/kernels/max_speed.h"
#include "grid/kernels/offset.h"
#include "grid/kernels/pointwise.h"

namespace kinema::device {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_REDUCE_ON_DEVICE)
KINEMA_RUN_ON_DEVICE(RemoveOffset<float>)
KINEMA_RUN_ON_DEVICE(RestoreOffset<float>)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_DEVICE, float)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_DEVICE, double)

}  // namespace kinema::device
