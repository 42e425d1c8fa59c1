#include "core/algorithms/for_each_gpu.cuh"
#include "particles/physics/short_steps.h"

namespace kinema::device {

template <bool Flat, bool Unsteady, bool Hardware, bool Inertial>
constexpr int itemBlocksPerMultiprocessor<
    ShortSteps<GridView<float>, GridPath<float, Flat, Unsteady, Hardware>, Inertial>> =
    residentBlocks(Unsteady && !Flat ? 4
                   : Inertial        ? 5
                                     : 6,
                   itemBlockThreads);

#define KINEMA_INSTANTIATE_FOR(Real, ...)                                   \
  KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<GridView<Real>, __VA_ARGS__, false>) \
  KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<GridView<Real>, __VA_ARGS__, true>)
KINEMA_INSTANTIATE_FOR(float, GridPath<float, false, false, false>)
KINEMA_INSTANTIATE_FOR(float, GridPath<float, false, true, false>)
KINEMA_INSTANTIATE_FOR(float, GridPath<float, true, false, false>)
KINEMA_INSTANTIATE_FOR(float, GridPath<float, true, true, false>)
KINEMA_INSTANTIATE_FOR(double, GridPath<double, false, false, false>)
KINEMA_INSTANTIATE_FOR(double, GridPath<double, false, true, false>)
KINEMA_INSTANTIATE_FOR(double, GridPath<double, true, false, false>)
KINEMA_INSTANTIATE_FOR(double, GridPath<double, true, true, false>)
KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<GridView<float>, GridPath<float, false, false, true>, false>)
KINEMA_FOR_EACH_ON_DEVICE(ShortSteps<GridView<float>, GridPath<float, false, true, true>, false>)

}  // namespace kinema::device
