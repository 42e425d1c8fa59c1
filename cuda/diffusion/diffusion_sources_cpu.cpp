#include "diffusion/diffusion_stencil.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

KINEMA_DIFFUSION_WITH_SOURCES(KINEMA_RUN_ON_HOST, float)
KINEMA_DIFFUSION_WITH_SOURCES(KINEMA_RUN_ON_HOST, double)

}  // namespace kinema::host
