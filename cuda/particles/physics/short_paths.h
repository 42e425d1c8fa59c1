// The short paths of grids and meshes, in the one form that SweepWithPhysics takes.
#pragma once

#include "core/with_constant.h"
#include "particles/grid/grid_short_path.h"
#include "particles/physics/general_step.h"

namespace kinema {

template <class Real, bool Flat, bool Unsteady, bool Hardware>
struct GridPath : GridShortPath<Real, Flat, Unsteady, Hardware> {
  static constexpr bool isUnsteady = Unsteady;
  /// Whether `start` and `partsIn` must be used even where the short path cannot be.
  static constexpr bool dividesSteps = false;

  KINEMA_HOST_DEVICE explicit GridPath(const PhysicsSweep<GridView<Real>>& sweep)
      : GridShortPath<Real, Flat, Unsteady, Hardware>(sweep.physics.flow(), sweep.textures) {}
};

template <class Real, bool Unsteady>
struct MeshPath : ShortPath<Real> {
  using P = Particle<Real, MeshCell>;
  static constexpr bool isUnsteady = Unsteady;
  static constexpr bool dividesSteps = true;

  KINEMA_HOST_DEVICE explicit MeshPath(const PhysicsSweep<MeshView<Real>>& sweep)
      : ShortPath<Real>(sweep.physics.view.stepper, sweep.physics.flow().mesh.isSurface(), Unsteady),
        physics_(sweep.physics) {}

  /// A particle on a mesh is always in the first period.
  KINEMA_HOST_DEVICE static int unwind(const MeshFlow<Real>&, P&) { return 0; }
  KINEMA_HOST_DEVICE static void rewind(P&, int) {}

  KINEMA_HOST_DEVICE bool mayShift() const { return !physics_.flow().chart.isSpherical; }

  /// As GridShortPath's.
  KINEMA_HOST_DEVICE bool tryShift(P& p, const Vec3<Real>& move, const Vec3<Real>& margin) {
    this->enter(p);
    const Real clearance = physics_.wallMap.clearanceAt(this->origin() + p.offset + Real(0.5) * move);
    return clearance > largestMagnitude(move) / 2 + largestMagnitude(margin) && this->tryMove(p, move);
  }

private:
  const PhysicsView<MeshView<Real>>& physics_;
};

template <class Path>
struct PathTag {
  using Type = Path;
};

/// Calls `take` with the tag of the short path that suits the sweep. Double has no path of its own for a flat
/// grid on a GPU, where it would only lengthen the build.
template <bool OnGpu, bool Inertial, class Real, class Take>
void withShortPath(const PhysicsSweep<GridView<Real>>& sweep, const Take& take) {
  constexpr bool isSingle = std::is_same_v<Real, float>;
  const ParticleGrid<Real>& grid = sweep.physics.flow();
  withFlag(grid.texels[1] != nullptr, [&](auto unsteady) {
    constexpr bool isUnsteady = unsteady;
    if constexpr (OnGpu && isSingle && !Inertial) {
      if (sweep.textures[0] != 0) return take(PathTag<GridPath<Real, false, isUnsteady, true>>());
    }
    if constexpr (isSingle || !OnGpu) {
      if (grid.axes[1].length == 0) return take(PathTag<GridPath<Real, true, isUnsteady, false>>());
    }
    take(PathTag<GridPath<Real, false, isUnsteady, false>>());
  });
}

template <bool OnGpu, bool Inertial, class Real, class Take>
void withShortPath(const PhysicsSweep<MeshView<Real>>& sweep, const Take& take) {
  withFlag(sweep.physics.flow().velocities[1] != nullptr,
           [&](auto unsteady) { take(PathTag<MeshPath<Real, unsteady>>()); });
}

}  // namespace kinema
