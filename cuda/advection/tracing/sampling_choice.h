#pragma once

#include <memory>

#include "grid/filtered_volume_gpu.h"
#include "grid/flow_scales.h"
#include "grid/interpolation.h"
#include "grid/kernels/launch.h"

namespace kinema {

/// Picks the form of the interpolating kernels that suits a grid and its medium as they are now.
template <class Real>
struct SamplingChoice {
  Context& context;
  const Grid& grid;
  const Medium<Real>& medium;
  bool wantsHardware;

  /// Offsets are in samples, so an uneven axis matters only while tracing.
  Sampling modeFor(bool forTracing) const {
    if (grid.needsWideIndices()) return Sampling::Wide;
    if (wantsHardware && obstacleToHardware() == nullptr) return Sampling::Hardware;
    const bool guarded = medium.hasSolids() || grid.hasGhosts() || (forTracing && grid.isUneven());
    return guarded ? Sampling::Guarded : Sampling::Plain;
  }

  const char* obstacleToHardware() const {
    if (const char* obstacle = obstacleToFiltering(context, grid, medium)) return obstacle;
    return grid.hasGhosts() ? "the grid has fixed values on cell faces" : nullptr;
  }

  /// Calls `use(mode, flat, run)` with compile-time constants, and a way to run an operation made with them.
  template <class Use>
  void with(Sampling sampling, const Use& use) const {
    withFlag(grid.isFlat(), [&](auto flat) {
      withConstant<Sampling::Plain, Sampling::Guarded, Sampling::Wide>(sampling, [&](auto mode) {
        use(mode, flat, [&](const auto& operation) { run(context, operation); });
      });
      if constexpr (std::is_same_v<Real, float>) {
        withConstant<Sampling::Hardware>(sampling, [&](auto mode) {
          use(mode, flat, [&](const auto& operation) {
            withCuda(context.device(), [&] { device::run(context, operation); });
          });
        });
      }
    });
  }

  /// The texture of one field or of a velocity, or 0 when the hardware is not in use.
  Texture loadVolume(std::shared_ptr<device::FilteredVolume>& volume, const Velocity& planes) const {
    if (modeFor(false) != Sampling::Hardware) return 0;
    return withCuda(context.device(), [&] {
      if (!volume) volume = std::make_shared<device::FilteredVolume>(grid.lattice(), bool(planes[2]));
      return volume->load(context, {planes[0].as<float>(), planes[1].as<float>(), planes[2].as<float>()});
    });
  }
};

}  // namespace kinema
