#include "advection/flow_balance.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

#define KINEMA_FLOW_OPERATIONS(Real)                                     \
  template void forEachItem(std::int64_t, const LeadInlet<Real>&);       \
  template void forEachItem(std::int64_t, const CorrectInlet<Real>&);    \
  template void forEachItem(std::int64_t, const CorrectOpenFace<Real>&); \
  template FlowBalance reduceItems(Context&, std::int64_t, const SampleFlowBalance<Real>&);

KINEMA_FLOW_OPERATIONS(float)
KINEMA_FLOW_OPERATIONS(double)

}  // namespace kinema::device
