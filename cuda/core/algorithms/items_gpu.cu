#include "core/algorithms/for_each_gpu.cuh"
#include "core/algorithms/sums.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(FillItems<std::int32_t>)
KINEMA_FOR_EACH_ON_DEVICE(FillItems<std::uint32_t>)
KINEMA_FOR_EACH_ON_DEVICE(CopyItems<std::uint32_t>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumProducts<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumProducts<double>)

}  // namespace kinema::device
