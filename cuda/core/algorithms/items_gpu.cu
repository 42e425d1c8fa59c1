#include "core/algorithms/for_each_gpu.cuh"
#include "core/algorithms/range_search.h"
#include "core/algorithms/sums.h"

namespace kinema::device {

#define KINEMA_MOVE_ITEMS(Value)                \
  KINEMA_FOR_EACH_ON_DEVICE(FillItems<Value>)   \
  KINEMA_FOR_EACH_ON_DEVICE(CopyItems<Value>)   \
  KINEMA_FOR_EACH_ON_DEVICE(GatherItems<Value>) \
  KINEMA_FOR_EACH_ON_DEVICE(ScatterItems<Value>)

KINEMA_MOVE_ITEMS(std::int32_t)
KINEMA_MOVE_ITEMS(std::uint32_t)
KINEMA_MOVE_ITEMS(float)
KINEMA_MOVE_ITEMS(double)
KINEMA_FOR_EACH_ON_DEVICE(SearchRanges<float>)
KINEMA_FOR_EACH_ON_DEVICE(SearchRanges<double>)
KINEMA_FOR_EACH_ON_DEVICE(SearchRanges<std::uint8_t>)
KINEMA_FOR_EACH_ON_DEVICE(SearchRanges<std::int16_t>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumProducts<std::uint32_t>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumProducts<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumProducts<double>)

}  // namespace kinema::device
