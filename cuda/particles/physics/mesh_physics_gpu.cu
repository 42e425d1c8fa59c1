#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/physics_passes.h"
#include "particles/physics/physics_sweep.h"

namespace kinema::device {

/// Caps the registers, whose number the rare out-of-line path would otherwise decide.
template <bool Inertial>
constexpr int itemBlocksPerMultiprocessor<SweepWithPhysics<MeshView<float>, Inertial>> =
    residentBlocks(4, itemBlockThreads);

KINEMA_PHYSICS_ON_DEVICE(MeshView<float>)
KINEMA_PHYSICS_ON_DEVICE(MeshView<double>)

}  // namespace kinema::device
