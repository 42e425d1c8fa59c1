#include "spatial/bvh_nodes.h"
#include "spatial/morton_gpu.cuh"

namespace kinema::device {

KINEMA_MORTON_SORT_ON_DEVICE(BoundingBox)
KINEMA_FOR_EACH_ON_DEVICE(FillItems<PointBounds>)
KINEMA_FOR_EACH_ON_DEVICE(GrowTree<FitBoxes>)

}  // namespace kinema::device
