#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/general_step.h"
#include "particles/physics/physics_passes.h"

namespace kinema::device {

template <>
constexpr int itemBlocksPerMultiprocessor<GeneralSteps<GridView<float>>> = residentBlocks(4,
                                                                                          itemBlockThreads);

KINEMA_PHYSICS_ON_DEVICE(GridView<float>)
KINEMA_PHYSICS_ON_DEVICE(GridView<double>)

}  // namespace kinema::device
