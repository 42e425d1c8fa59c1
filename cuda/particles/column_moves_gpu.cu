#include "core/algorithms/for_each_gpu.cuh"
#include "particles/column_moves.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(PickTuples)
KINEMA_FOR_EACH_ON_DEVICE(GatherTuples)

}  // namespace kinema::device
