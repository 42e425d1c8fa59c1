// These are slow to compile, so each precision has a file.
#include "advection/tracing/estimates_cpu.h"

namespace kinema::host {

KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_HOST, float, false)
KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_HOST, float, true)

}  // namespace kinema::host
