#include "device/grid_driver.cuh"
#include "math/box_copy.h"

namespace kinema::device {

KINEMA_RUN_ON_DEVICE(CopyBox<std::uint8_t>)
KINEMA_RUN_ON_DEVICE(CopyBox<std::uint32_t>)
KINEMA_RUN_ON_DEVICE(CopyBox<std::uint64_t>)

}  // namespace kinema::device
