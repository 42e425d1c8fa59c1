#include "device/item_sweeps.cuh"
#include "math/bvh.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE_SORT(Item)                                                \
  template PointBounds reduceItems(Context&, std::int64_t, const BoundItems<Item>&); \
  template void forEachItem(std::int64_t, const KeyItems<Item>&);                    \
  template Crowding reduceItems(Context&, std::int64_t, const FindSplits<Item>&);    \
  template void forEachItem(std::int64_t, const BoundRuns<Item>&);                   \
  template void forEachItem(std::int64_t, const KeyRuns<Item>&);
KINEMA_INSTANTIATE_SORT(BoundingBox)

template void forEachItem(std::int64_t, const FillItems<PointBounds>&);
template void forEachItem(std::int64_t, const FillItems<std::int32_t>&);
template void forEachItem(std::int64_t, const GrowTree<FitBoxes>&);

}  // namespace kinema::device
