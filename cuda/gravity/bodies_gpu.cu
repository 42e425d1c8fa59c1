#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/body_orbits.h"
#include "gravity/body_output.h"
#include "gravity/body_steps.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE(Field)                                                         \
  template void forEachItem(std::int64_t, const PredictBodies<Field>&);                   \
  template void forEachItem(std::int64_t, const MergeFields<Field>&);                     \
  template QuickestBody reduceItems(Context&, std::int64_t, const CorrectBodies<Field>&); \
  template BodyTotals reduceItems(Context&, std::int64_t, const ExportBodies<Field>&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

template void forEachItem(std::int64_t, const CopyAttractors&);
template OrbitReport reduceItems(Context&, std::int64_t, const FollowOrbits&);

}  // namespace kinema::device
