#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/wall_map.h"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(MarkWalls<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MarkWalls<double>)
KINEMA_FOR_EACH_ON_DEVICE(MarkBoundaryNodes<float>)
KINEMA_FOR_EACH_ON_DEVICE(MarkBoundaryNodes<double>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadLevels)

}  // namespace kinema::device
