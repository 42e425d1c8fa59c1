#include "balance/implicit/grid_stencil.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

KINEMA_GRID_STENCIL_OPERATIONS(KINEMA_RUN_ON_HOST)

}  // namespace kinema::host
