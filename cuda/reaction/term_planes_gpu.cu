#include "core/algorithms/for_each_gpu.cuh"
#include "reaction/term_planes.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(SpreadFeeds<float>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadFeeds<double>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadHolds<float>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadHolds<double>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadFaces<float>)
KINEMA_FOR_EACH_ON_DEVICE(SpreadFaces<double>)

}  // namespace kinema::device
