#include "core/algorithms/for_each_gpu.cuh"
#include "particles/output/fates.h"
#include "particles/output/trail_lines.h"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(CountFates<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(CountFates<double>)
KINEMA_FOR_EACH_ON_DEVICE(CountTrails<float>)
KINEMA_FOR_EACH_ON_DEVICE(CountTrails<double>)
KINEMA_FOR_EACH_ON_DEVICE(WriteTrails<float>)
KINEMA_FOR_EACH_ON_DEVICE(WriteTrails<double>)

}  // namespace kinema::device
