// These are slow to compile, so each precision has a file.
#include "advection/tracing/plain_carry_cpu.h"

namespace kinema::host {

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, Carry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_HOST, CorrectCarry, float)

}  // namespace kinema::host
