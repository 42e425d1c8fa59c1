#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/physics_passes.h"
#include "particles/physics/physics_sweep.h"

namespace kinema::device {

/// Caps the registers, whose number the rare out-of-line path would otherwise decide.
template <class Path, bool Inertial>
constexpr int itemBlocksPerMultiprocessor<SweepWithPhysics<GridView<float>, Path, Inertial>> =
    residentBlocks(4, itemBlockThreads);

#define KINEMA_SWEEPS_ON_DEVICE(Real, ...)                                        \
  KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<GridView<Real>, __VA_ARGS__, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<GridView<Real>, __VA_ARGS__, true>)
KINEMA_SWEEPS_ON_DEVICE(float, GridPath<float, false, false, false>)
KINEMA_SWEEPS_ON_DEVICE(float, GridPath<float, false, true, false>)
KINEMA_SWEEPS_ON_DEVICE(float, GridPath<float, true, false, false>)
KINEMA_SWEEPS_ON_DEVICE(float, GridPath<float, true, true, false>)
KINEMA_SWEEPS_ON_DEVICE(double, GridPath<double, false, false, false>)
KINEMA_SWEEPS_ON_DEVICE(double, GridPath<double, false, true, false>)
KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<GridView<float>, GridPath<float, false, false, true>, false>)
KINEMA_FOR_EACH_ON_DEVICE(SweepWithPhysics<GridView<float>, GridPath<float, false, true, true>, false>)
KINEMA_PHYSICS_ON_DEVICE(GridView<float>)
KINEMA_PHYSICS_ON_DEVICE(GridView<double>)

}  // namespace kinema::device
