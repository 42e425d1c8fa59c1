#include "device/grid_driver.cuh"
#include "math/offset.h"
#include "math/pointwise.h"

namespace kinema::device {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_SURVEY_ON_DEVICE)
KINEMA_RUN_ON_DEVICE(RemoveOffset<float>)
KINEMA_RUN_ON_DEVICE(RestoreOffset<float>)

}  // namespace kinema::device
