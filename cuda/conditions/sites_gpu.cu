#include "conditions/site_kernels.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(InterpretAtSite)
KINEMA_REDUCE_ITEMS_ON_DEVICE(CountTrueSites)

}  // namespace kinema::device
