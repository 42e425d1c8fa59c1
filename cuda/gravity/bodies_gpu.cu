#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/body_orbits.h"
#include "gravity/body_output.h"
#include "gravity/body_sample.h"
#include "gravity/body_steps.h"
#include "gravity/external/potential_watch.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE(Field)                     \
  KINEMA_FOR_EACH_ON_DEVICE(PredictBodies<Field>)     \
  KINEMA_FOR_EACH_ON_DEVICE(PredictMotions<Field>)    \
  KINEMA_FOR_EACH_ON_DEVICE(PredictAttractors<Field>) \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(FollowOrbits<Field>)  \
  KINEMA_FOR_EACH_ON_DEVICE(MergeFields<Field>)       \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(CorrectBodies<Field>) \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(SumInner<Field>)      \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(ExportBodies<Field>)
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

KINEMA_FOR_EACH_ON_DEVICE(SampleBodies)
KINEMA_FOR_EACH_ON_DEVICE(CopyAttractors)

}  // namespace kinema::device
