// Tracing is slow to compile, so its forms are in several files that build side by side.
#include "advection/tracing/trace_in_stages_cpu.h"

namespace kinema::host {

KINEMA_RUN_ON_HOST(Trace<float, Sampling::Plain, true>)
KINEMA_RUN_ON_HOST(Trace<float, Sampling::Guarded, true>)
KINEMA_RUN_ON_HOST(Trace<float, Sampling::Wide, true>)

}  // namespace kinema::host
