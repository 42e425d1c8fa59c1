#include "device/grid_driver.cuh"
#include "math/conservative_sweep.h"

namespace kinema::device {

template <class Real, int Axis, SweepPhase Phase, bool Masked>
struct Tuning<Sweep<Real, Axis, Phase, Masked>>
    : Tuned<sizeof(Real) == 8 || Axis == 2 ? 2 : 4, sizeof(Real) == 8 ? 3 : 4> {};

KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_SURVEY_ON_DEVICE, float)
KINEMA_SWEEP_OPERATIONS(KINEMA_RUN_ON_DEVICE, KINEMA_SURVEY_ON_DEVICE, double)

}  // namespace kinema::device
