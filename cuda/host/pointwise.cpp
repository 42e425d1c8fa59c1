#include "math/pointwise.h"
#include "host/grid_driver.h"
#include "math/offset.h"

namespace kinema::host {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_SURVEY_ON_HOST)
KINEMA_RUN_ON_HOST(RemoveOffset<float>)
KINEMA_RUN_ON_HOST(RestoreOffset<float>)

}  // namespace kinema::host
