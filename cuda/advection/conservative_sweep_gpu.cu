#include "advection/conservative_sweep.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

/// A column along the sweep shares its faces' fluxes, but one along axis 0 would scatter the loads.
template <class Real, int Axis, SweepPhase Phase, bool Masked>
struct Tuning<Sweep<Real, Axis, Phase, Masked>>
    : Tuned<sizeof(Real) == 8     ? 2
            : Masked || Axis == 0 ? 4
                                  : 8,
            sizeof(Real) == 4 && (Masked || Axis == 0) ? 4 : 3, Axis == 1 ? 1 : 2> {};

KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_REDUCE_ON_DEVICE, float)
KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_REDUCE_ON_DEVICE, double)

}  // namespace kinema::device
