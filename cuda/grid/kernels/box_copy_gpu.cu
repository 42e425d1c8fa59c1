#include "grid/kernels/box_copy.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

KINEMA_RUN_ON_DEVICE(CopyBox<std::uint8_t>)
KINEMA_RUN_ON_DEVICE(CopyBox<std::uint32_t>)
KINEMA_RUN_ON_DEVICE(CopyBox<std::uint64_t>)

}  // namespace kinema::device
