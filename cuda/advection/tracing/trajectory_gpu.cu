#include "advection/tracing/trajectory.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

template <class Real, Sampling Mode, bool Flat>
struct Tuning<Trace<Real, Mode, Flat>> : Tuned<1, sizeof(Real) == 8 ? 2 : 4> {};

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Trace, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Trace, double)
KINEMA_HARDWARE_OPERATIONS(KINEMA_RUN_ON_DEVICE, Trace)

}  // namespace kinema::device
