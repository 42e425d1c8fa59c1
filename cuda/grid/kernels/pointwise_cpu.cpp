#include "grid/kernels/offset.h"
#include "grid/kernels/pointwise.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_REDUCE_ON_HOST)
KINEMA_RUN_ON_HOST(RemoveOffset<float>)
KINEMA_RUN_ON_HOST(RestoreOffset<float>)

}  // namespace kinema::host
