#include "device/grid_driver.cuh"
#include "math/semi_lagrangian.h"

namespace kinema::device {

template <class Real, Sampling Mode, bool Flat>
struct Tuning<Carry<Real, Mode, Flat>> : Tuned<isGuarded(Mode) ? 1 : 2, sizeof(Real) == 8 ? 4
                                                                        : isGuarded(Mode) ? 6
                                                                                          : 8> {};

template <class Real, Sampling Mode, bool Flat>
struct Tuning<CorrectCarry<Real, Mode, Flat>> : Tuned<1, sizeof(Real) == 8 ? 3 : 6> {};

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry, double)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry, double)
KINEMA_HARDWARE_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry)
KINEMA_HARDWARE_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry)

}  // namespace kinema::device
