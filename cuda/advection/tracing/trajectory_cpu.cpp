#include "advection/tracing/trace_in_stages_cpu.h"
#include "advection/tracing/trajectory.h"

namespace kinema::host {

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_BOTH_WAYS_ON_HOST, Trace, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_BOTH_WAYS_ON_HOST, Trace, double)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_HOST, float)
KINEMA_SPEED_REDUCTIONS(KINEMA_REDUCE_ON_HOST, double)

}  // namespace kinema::host
