#include "grid/flow_scales.h"

#include <algorithm>

#include "grid/filtered_volume_gpu.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/max_speed.h"

namespace kinema {

template <class Real>
FlowScales findFlowScales(Context& context, const Grid& grid, const std::array<AxisTables<Real>, 3>& axes,
                          const Medium<Real>& medium) {
  FlowScales scales{0, 0, medium.hasSolids()};
  const auto take = [&](int axis, const Buffer& component) {
    withConstant<0, 1, 2>(axis, [&](auto along) {
      withFlag(scales.hasSolids, [&](auto masked) {
        const auto found = reduceMax(context, MaxSpeed<Real, along, masked>{
                                                  grid.lattice(), axes[axis].inverseGap,
                                                  medium.links().template as<Links>(), component.as<Real>()});
        scales.speed = std::max(scales.speed, found.speed);
        scales.shear = std::max(scales.shear, found.shear);
      });
    });
  };
  for (const Velocity& velocity : medium.velocities()) {
    for (int axis = 0; axis < 3; ++axis) {
      if (velocity[axis]) take(axis, velocity[axis]);
    }
  }
  return scales;
}

template <class Real>
const char* obstacleToFiltering(const Context& context, const Grid& grid, const Medium<Real>& medium) {
  if (context.streaming().device != nullptr) return "the grid streams in slabs";
  if (!context.device().isGpu()) return "the CPU has no filtering hardware";
  if (!std::is_same_v<Real, float>) return "hardware filters in Single only";
  if (medium.hasSolids()) return "hardware filtering would read through solids";
  if (grid.isUneven()) return "the grid has uneven axes";
  const bool fits = !grid.needsWideIndices() &&
                    withCuda(context.device(), [&] { return device::FilteredVolume::fits(grid.lattice()); });
  return fits ? nullptr : "the grid is larger than the card's 3D arrays";
}

template FlowScales findFlowScales(Context&, const Grid&, const std::array<AxisTables<float>, 3>&,
                                   const Medium<float>&);
template FlowScales findFlowScales(Context&, const Grid&, const std::array<AxisTables<double>, 3>&,
                                   const Medium<double>&);
template const char* obstacleToFiltering(const Context&, const Grid&, const Medium<float>&);
template const char* obstacleToFiltering(const Context&, const Grid&, const Medium<double>&);

}  // namespace kinema
