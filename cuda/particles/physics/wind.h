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
  double share;            ///< also converts from the wind's unit of speed
  double middleLongitude;  ///< NaN unless a longitude must be moved by whole turns to lie nearest to it

  /// NaN where there is no wind.
  KINEMA_OUT_OF_LINE Vec3d at(Vec3d point, double elapsed) const {
    if (!isNan(middleLongitude)) point.x -= 360 * std::rint((point.x - middleLongitude) / 360);
    return isOnGrid ? in(grid, point, elapsed) : in(mesh, point, elapsed);
  }

  template <class View>
  KINEMA_HOST_DEVICE Vec3d in(const View& view, const Vec3d& point, double elapsed) const {
    const auto p = view.particleAt(point);
    if (!p.moves() || view.stepper.flow.isSolid(p)) return {notANumber<double>, 0, 0};
    return share * view.velocityOf(p, view.stepper.clock.weightAt(elapsed)).template as<double>();
  }
};

}  // namespace kinema
