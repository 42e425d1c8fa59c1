#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/general_step.h"
#include "particles/physics/physics_passes.h"

namespace kinema::device {

template <>
constexpr int itemBlocksPerMultiprocessor<GeneralSteps<MeshView<float>>> = residentBlocks(4,
                                                                                          itemBlockThreads);

KINEMA_PHYSICS_ON_DEVICE(MeshView<float>)
KINEMA_PHYSICS_ON_DEVICE(MeshView<double>)

}  // namespace kinema::device
