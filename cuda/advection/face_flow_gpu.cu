#include "advection/flow_balance.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

#define KINEMA_FLOW_OPERATIONS(Real)                  \
  KINEMA_FOR_EACH_ON_DEVICE(ShiftInletUpstream<Real>) \
  KINEMA_FOR_EACH_ON_DEVICE(CorrectInlet<Real>)       \
  KINEMA_FOR_EACH_ON_DEVICE(CorrectOpenFace<Real>)    \
  KINEMA_REDUCE_ITEMS_ON_DEVICE(SampleFlowBalance<Real>)

KINEMA_FLOW_OPERATIONS(float)
KINEMA_FLOW_OPERATIONS(double)

}  // namespace kinema::device
