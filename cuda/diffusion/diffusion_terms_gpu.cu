#include "core/algorithms/for_each_gpu.cuh"
#include "diffusion/implicit_step.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(FindSourceChange<float>)
KINEMA_FOR_EACH_ON_DEVICE(FindSourceChange<double>)
KINEMA_FOR_EACH_ON_DEVICE(ApplyFeeds<float>)
KINEMA_FOR_EACH_ON_DEVICE(ApplyFeeds<double>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MixSolutions<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MixSolutions<double>)

}  // namespace kinema::device
