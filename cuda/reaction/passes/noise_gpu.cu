#include "core/algorithms/for_each_gpu.cuh"
#include "reaction/passes/noise.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(DrawNoise<float>)
KINEMA_FOR_EACH_ON_DEVICE(DrawNoise<double>)

}  // namespace kinema::device
