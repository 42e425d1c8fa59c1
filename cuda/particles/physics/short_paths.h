// The short paths of grids and meshes, in the one form that ShortSteps takes.
#pragma once

#include "core/with_constant.h"
#include "particles/grid/grid_short_path.h"
#include "particles/physics/physics_sweep.h"

namespace kinema {

/// The true length of a move that is the sum of these three times its components.
template <class Real>
struct MeasureAlong {
  const Vec3<Real>* axes;
  Real firstScale;

  KINEMA_HOST_DEVICE Real operator()(const Vec3<Real>& move) const {
    return quickLengthOf(firstScale * move.x * axes[0] + move.y * axes[1] + move.z * axes[2]);
  }
};

template <class Real>
struct MeasureScaled {
  Real scale;

  KINEMA_HOST_DEVICE Real operator()(const Vec3<Real>& move) const { return scale * quickLengthOf(move); }
};

template <class Real, bool Flat, bool Unsteady, bool Hardware>
class GridPath : public GridShortPath<Real, Flat, Unsteady, Hardware> {
public:
  using P = Particle<Real>;
  static constexpr bool isUnsteady = Unsteady;

  KINEMA_HOST_DEVICE explicit GridPath(const PhysicsSweep<GridView<Real>>& sweep)
      : GridShortPath<Real, Flat, Unsteady, Hardware>(sweep.physics.flow(), sweep.textures,
                                                      Real(sweep.physics.intercepts() ? wallClearance : 0)),
        view_(sweep.physics.view) {}

  KINEMA_HOST_DEVICE Vec3<Real> stretched(const P& p, const Vec3<Real>& vector) const {
    return vector.x == 0 ? vector : view_.stepper.flow.stretched(p, vector);
  }
  KINEMA_HOST_DEVICE MeasureAlong<Real> measureAt(const P& p) const {
    return {view_.spacings, quotient(Real(1), view_.stepper.flow.stretchAt(p))};
  }
  KINEMA_HOST_DEVICE static bool mayShift() { return true; }

private:
  const GridView<Real>& view_;
};

/// On the globe, it is only for tracers with no drift.
template <class Real, bool Unsteady>
class MeshPath : public ShortPath<Real> {
public:
  using P = Particle<Real, MeshCell>;
  static constexpr bool isUnsteady = Unsteady;

  KINEMA_HOST_DEVICE explicit MeshPath(const PhysicsSweep<MeshView<Real>>& sweep)
      : ShortPath<Real>(sweep.physics.view.stepper, sweep.physics.flow().mesh.isSurface(), Unsteady),
        physics_(sweep.physics),
        scale_(Real(sweep.physics.flow().chart.scale)) {}

  /// A particle on a mesh is always in the first period.
  KINEMA_HOST_DEVICE static int unwind(const MeshFlow<Real>&, P&) { return 0; }
  KINEMA_HOST_DEVICE static void rewind(P&, int) {}

  KINEMA_HOST_DEVICE Vec3<Real> stretched(const P&, const Vec3<Real>& vector) const {
    return scale_ * physics_.flow().inPlane(vector);
  }
  KINEMA_HOST_DEVICE MeasureScaled<Real> measureAt(const P&) const { return {quotient(Real(1), scale_)}; }
  /// A wall ends a part before its stages can.
  KINEMA_HOST_DEVICE static bool isBlocked() { return false; }
  KINEMA_HOST_DEVICE bool mayShift() const { return !physics_.flow().chart.isSpherical; }

  /// As GridShortPath's.
  KINEMA_HOST_DEVICE bool tryShift(P& p, const Vec3<Real>& move, const Vec3<Real>& margin) {
    const Real clearance = physics_.wallMap.clearanceAt(this->origin() + p.offset + Real(0.5) * move);
    return clearance > largestMagnitude(move) / 2 + largestMagnitude(margin) && this->tryMove(p, move);
  }

private:
  const PhysicsView<MeshView<Real>>& physics_;
  const Real scale_;
};

template <class Path>
struct PathTag {
  using Type = Path;
};

/// Calls `take` with the tag of the short path that suits the sweep.
template <bool MayFilter, class Real, class Take>
void withShortPath(const PhysicsSweep<GridView<Real>>& sweep, const Take& take) {
  const ParticleGrid<Real>& grid = sweep.physics.flow();
  withFlag(grid.texels[1] != nullptr, [&](auto unsteady) {
    constexpr bool isUnsteady = unsteady;
    if constexpr (MayFilter && std::is_same_v<Real, float>) {
      if (sweep.textures[0] != 0) return take(PathTag<GridPath<Real, false, isUnsteady, true>>());
    }
    withFlag(grid.axes[1].length == 0,
             [&](auto flat) { take(PathTag<GridPath<Real, flat, isUnsteady, false>>()); });
  });
}

template <bool MayFilter, class Real, class Take>
void withShortPath(const PhysicsSweep<MeshView<Real>>& sweep, const Take& take) {
  withFlag(sweep.physics.flow().velocities[1] != nullptr,
           [&](auto unsteady) { take(PathTag<MeshPath<Real, unsteady>>()); });
}

}  // namespace kinema
