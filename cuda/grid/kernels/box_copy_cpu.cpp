#include "grid/kernels/box_copy.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

KINEMA_RUN_ON_HOST(CopyBox<std::uint8_t>)
KINEMA_RUN_ON_HOST(CopyBox<std::uint32_t>)
KINEMA_RUN_ON_HOST(CopyBox<std::uint64_t>)

}  // namespace kinema::host
