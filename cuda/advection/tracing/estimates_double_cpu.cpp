// These are slow to compile, so each precision has a file.
#include "advection/tracing/estimates_cpu.h"

namespace kinema::host {

KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_HOST, double, false)
KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_HOST, double, true)

}  // namespace kinema::host
