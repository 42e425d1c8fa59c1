// A second flow, with a grid or a mesh of its own, which is looked up by place.
#pragma once

#include "particles/grid/grid_view.h"
#include "particles/mesh/mesh_view.h"

namespace kinema {

template <class Real>
struct Wind {
  bool isOnGrid;
  GridView<Real> grid;
  MeshView<Real> mesh;
  double share;
  double middleLongitude;  ///< NaN unless a longitude must be moved by whole turns to lie nearest to it

  /// In true lengths. NaN where there is no wind.
  KINEMA_OUT_OF_LINE Vec3d at(Vec3d point, double elapsed) const {
    if (!isNan(middleLongitude)) point.x -= 360 * std::rint((point.x - middleLongitude) / 360);
    Vec3<Real> velocity{};
    const bool blows = isOnGrid ? onGrid(point, elapsed, velocity) : onMesh(point, elapsed, velocity);
    return blows ? share * velocity.template as<double>() : Vec3d{notANumber<double>, 0, 0};
  }

  KINEMA_HOST_DEVICE bool onGrid(const Vec3d& point, double elapsed, Vec3<Real>& velocity) const {
    constexpr double slack = 1e-3;  // cells
    const ParticleGrid<Real>& flow = grid.stepper.flow;
    Particle<Real> p{};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (flow.axes[a].length > 0 &&
          !Seeds<Real>::locate(flow.axes[a], grid.seeds.placement.positionOf(point, a), slack, p.at[a],
                               p.offset[a]))
        return false;
    }
    InterpolationStencil<Real> samples = flow.around(p);
    samples.stretch = 1;  // the spacings are those at the equator too
    const Vec3<Real> move = flow.velocity(samples, grid.stepper.clock.weightAt(elapsed));
    velocity = move.x * grid.spacings[0] + move.y * grid.spacings[1] + move.z * grid.spacings[2];
    return samples.inFluid;
  }

  KINEMA_HOST_DEVICE bool onMesh(const Vec3d& point, double elapsed, Vec3<Real>& velocity) const {
    const MeshFlow<Real>& flow = mesh.stepper.flow;
    const Location<Real> found = locate(flow.mesh, flow.chart.toMesh(point), reachOfSeeds(flow.mesh), -1);
    const Particle<Real, MeshCell> p{{found.simplex, {}, -1}, 0, found.offset, 0};
    if (found.simplex < 0 || flow.isSolid(p)) return false;
    velocity = Real(1 / mesh.speedUnit) * mesh.velocityOf(p, mesh.stepper.clock.weightAt(elapsed));
    return true;
  }
};

}  // namespace kinema
