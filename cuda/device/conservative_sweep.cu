#include "device/grid_driver.cuh"
#include "math/conservative_sweep.h"

namespace kinema::device {

KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_SURVEY_ON_DEVICE, float)
KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_SURVEY_ON_DEVICE, double)

}  // namespace kinema::device
