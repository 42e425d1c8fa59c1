#include "gravity/forces/force_sample.h"
#include "gravity/tree/gravity_nodes.h"
#include "spatial/morton_gpu.cuh"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(MarkCuts)
KINEMA_FOR_EACH_ON_DEVICE(ListCuts)

#define KINEMA_INSTANTIATE_GRAVITY(Real)                   \
  KINEMA_MORTON_SORT_ON_DEVICE(PointMass<Real>)            \
  KINEMA_FOR_EACH_ON_DEVICE(FillItems<Pull<Real>>)         \
  KINEMA_FOR_EACH_ON_DEVICE(GatherBodies<Real>)            \
  KINEMA_FOR_EACH_ON_DEVICE(GrowTree<SumMultipoles<Real>>) \
  KINEMA_FOR_EACH_ON_DEVICE(ShuffleBodies<Real>)
KINEMA_INSTANTIATE_GRAVITY(float)
KINEMA_INSTANTIATE_GRAVITY(double)

}  // namespace kinema::device
