#include "host/grid_driver.h"
#include "math/diffusion_stencil.h"

namespace kinema::host {

KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_HOST, float)
KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_HOST, double)

}  // namespace kinema::host
