#include "math/pointwise.h"
#include "host/grid_driver.h"

namespace kinema::host {

KINEMA_POINTWISE_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_SURVEY_ON_HOST)

}  // namespace kinema::host
