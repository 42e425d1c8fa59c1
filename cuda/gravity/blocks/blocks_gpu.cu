#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/blocks/block_steps.h"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(MarkDue)
KINEMA_REDUCE_ITEMS_ON_DEVICE(ChooseSteps)
KINEMA_FOR_EACH_ON_DEVICE(ListDue)
KINEMA_FOR_EACH_ON_DEVICE(MarkActive)
KINEMA_FOR_EACH_ON_DEVICE(ShareQuickestRate)
KINEMA_FOR_EACH_ON_DEVICE(GatherActive<Pull<float>>)
KINEMA_FOR_EACH_ON_DEVICE(GatherActive<Pull<double>>)
KINEMA_FOR_EACH_ON_DEVICE(ScatterActive<Motion>)
KINEMA_FOR_EACH_ON_DEVICE(ScatterActive<float>)
KINEMA_FOR_EACH_ON_DEVICE(ScatterActive<OrbitEnergy>)

#define KINEMA_INSTANTIATE(Field) KINEMA_FOR_EACH_ON_DEVICE(ScatterActive<Field>)
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema::device
