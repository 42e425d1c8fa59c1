#include "advection/tracing/plain_carry_cpu.h"
#include "advection/tracing/semi_lagrangian.h"

namespace kinema::host {

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, Carry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, Carry, double)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, CorrectCarry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, CorrectCarry, double)

}  // namespace kinema::host
