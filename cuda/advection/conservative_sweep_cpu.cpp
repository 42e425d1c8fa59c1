#include "advection/conservative_sweep.h"
#include "advection/short_rows_cpu.h"

namespace kinema::host {

KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_REDUCE_ON_HOST, float)
KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_REDUCE_ON_HOST, double)

}  // namespace kinema::host
