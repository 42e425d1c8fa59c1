#include "grid/kernels/max_speed.h"
#include "grid/kernels/offset.h"
#include "grid/kernels/pointwise.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_REDUCE_ON_HOST)
KINEMA_RUN_ON_HOST(RemoveOffset<float>)
KINEMA_RUN_ON_HOST(RestoreOffset<float>)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_HOST, float)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_HOST, double)

}  // namespace kinema::host
