// The short paths of grids and meshes, in the one form that SweepWithPhysics takes.
#pragma once

#include "particles/grid/grid_short_path.h"
#include "particles/physics/general_step.h"

namespace kinema {

template <class Real, bool Flat, bool Unsteady, bool Hardware>
struct GridPath : GridShortPath<Real, Flat, Unsteady, Hardware> {
  static constexpr bool isUnsteady = Unsteady;
  /// Whether `start` and `partsIn` must be used even where the short path cannot be.
  static constexpr bool dividesSteps = false;
  static constexpr bool shifts = true;

  KINEMA_HOST_DEVICE explicit GridPath(const PhysicsSweep<GridView<Real>>& sweep)
      : GridShortPath<Real, Flat, Unsteady, Hardware>(sweep.physics.flow(), sweep.textures) {}
};

template <class Real, bool Surface, bool Unsteady>
struct MeshPath : ShortPath<Real> {
  using P = Particle<Real, MeshCell>;
  static constexpr bool isUnsteady = Unsteady;
  static constexpr bool dividesSteps = true;
  static constexpr bool shifts = false;

  KINEMA_HOST_DEVICE explicit MeshPath(const PhysicsSweep<MeshView<Real>>& sweep)
      : ShortPath<Real>(sweep.physics.view.stepper, Surface, Unsteady) {}

  /// A particle on a mesh is always in the first period.
  KINEMA_HOST_DEVICE static int unwind(const MeshFlow<Real>&, P&) { return 0; }
  KINEMA_HOST_DEVICE static void rewind(P&, int) {}
};

/// Calls `take` with the short path that suits the sweep.
template <bool MayFilter, class Real, class Take>
KINEMA_HOST_DEVICE void withShortPath(const PhysicsSweep<GridView<Real>>& sweep, const Take& take) {
  const ParticleGrid<Real>& grid = sweep.physics.flow();
  const bool isUnsteady = grid.texels[1] != nullptr;
#ifdef __CUDA_ARCH__
  if constexpr (MayFilter && std::is_same_v<Real, float>) {
    if (sweep.textures[0] != 0)
      return isUnsteady ? take(GridPath<Real, false, true, true>(sweep))
                        : take(GridPath<Real, false, false, true>(sweep));
  }
#endif
  if (grid.axes[1].length == 0)
    return isUnsteady ? take(GridPath<Real, true, true, false>(sweep))
                      : take(GridPath<Real, true, false, false>(sweep));
  return isUnsteady ? take(GridPath<Real, false, true, false>(sweep))
                    : take(GridPath<Real, false, false, false>(sweep));
}

template <bool MayFilter, class Real, class Take>
KINEMA_HOST_DEVICE void withShortPath(const PhysicsSweep<MeshView<Real>>& sweep, const Take& take) {
  const MeshFlow<Real>& flow = sweep.physics.flow();
  const bool isUnsteady = flow.velocities[1] != nullptr;
  if (flow.mesh.isSurface())
    return isUnsteady ? take(MeshPath<Real, true, true>(sweep)) : take(MeshPath<Real, true, false>(sweep));
  return isUnsteady ? take(MeshPath<Real, false, true>(sweep)) : take(MeshPath<Real, false, false>(sweep));
}

}  // namespace kinema
