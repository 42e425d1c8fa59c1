#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/forces/force_sample.h"
#include "gravity/tree/gravity_nodes.h"
#include "spatial/bvh_nodes.h"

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
template MarkCuts::Result reduceItems(Context&, std::int64_t, const MarkCuts&);
template void forEachItem(std::int64_t, const ListCuts&);

#define KINEMA_INSTANTIATE_GRAVITY(Real)                                         \
  KINEMA_INSTANTIATE_SORT(PointMass<Real>)                                       \
  template void forEachItem(std::int64_t, const FillItems<Pull<Real>>&);         \
  template void forEachItem(std::int64_t, const GatherBodies<Real>&);            \
  template void forEachItem(std::int64_t, const GrowTree<SumMultipoles<Real>>&); \
  template void forEachItem(std::int64_t, const SampleBodies<Real>&);
KINEMA_INSTANTIATE_GRAVITY(float)
KINEMA_INSTANTIATE_GRAVITY(double)

}  // namespace kinema::device
