// These are slow to compile, so each precision has a file.
#include "advection/short_rows_cpu.h"

namespace kinema::host {

KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_HOST, KINEMA_REDUCE_ON_HOST, float)

}  // namespace kinema::host
