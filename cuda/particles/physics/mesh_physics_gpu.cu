#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/physics_passes.h"
#include "particles/physics/physics_sweep.h"

namespace kinema::device {

/// Caps the registers, whose number the rare out-of-line path would otherwise decide.
template <class Path, bool Inertial>
constexpr int itemBlocksPerMultiprocessor<SweepWithPhysics<MeshView<float>, Path, Inertial>> =
    residentBlocks(4, itemBlockThreads);

#define KINEMA_SWEEPS_ON_DEVICE(Real, ...)                                        \
  KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<MeshView<Real>, __VA_ARGS__, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<MeshView<Real>, __VA_ARGS__, true>)
KINEMA_SWEEPS_ON_DEVICE(float, MeshPath<float, false>)
KINEMA_SWEEPS_ON_DEVICE(float, MeshPath<float, true>)
KINEMA_SWEEPS_ON_DEVICE(double, MeshPath<double, false>)
KINEMA_SWEEPS_ON_DEVICE(double, MeshPath<double, true>)
KINEMA_PHYSICS_ON_DEVICE(MeshView<float>)
KINEMA_PHYSICS_ON_DEVICE(MeshView<double>)

}  // namespace kinema::device
