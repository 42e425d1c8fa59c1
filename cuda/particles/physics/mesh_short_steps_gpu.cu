#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/short_steps.h"

namespace kinema::device {

template <class Path, bool Inertial>
constexpr int itemBlocksPerMultiprocessor<ShortSteps<MeshView<float>, Path, Inertial>> =
    residentBlocks(Inertial ? 4 : 5, itemBlockThreads);

#define KINEMA_INSTANTIATE_FOR(Real, ...)                                   \
  KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<MeshView<Real>, __VA_ARGS__, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<MeshView<Real>, __VA_ARGS__, true>)
KINEMA_INSTANTIATE_FOR(float, MeshPath<float, false>)
KINEMA_INSTANTIATE_FOR(float, MeshPath<float, true>)
KINEMA_INSTANTIATE_FOR(double, MeshPath<double, false>)
KINEMA_INSTANTIATE_FOR(double, MeshPath<double, true>)

}  // namespace kinema::device
