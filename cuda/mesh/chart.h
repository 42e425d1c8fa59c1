// Maps the input's coordinates to those that a mesh is stored in.
#pragma once

#include "core/earth.h"
#include "core/vec3.h"

namespace kinema {

/// A mesh is scaled by a power of two so that its cells are about 1 wide, which keeps their volumes within
/// Single's range. Longitude and latitude are laid on a sphere, where the poles and the date line are like
/// any other place. Depth is exaggerated there, so that a cell's flat faces cut little into the layers.
struct MeshChart {
  Vec3d origin{};
  double scale = 1;
  bool isSpherical = false;
  double top = 0;              ///< the Z that lies on the unit sphere
  double depthOfCentre = 0;    ///< how far below that its centre is; 0 for a surface
  double middleLongitude = 0;  ///< results are within 180 degrees of it

  KINEMA_HOST_DEVICE Vec3d toMesh(const Vec3d& point) const {
    if (!isSpherical) return scale * (point - origin);
    const double radius = depthOfCentre > 0 ? larger(1 + (point.z - top) / depthOfCentre, 0.0) : 1;
    return scale * (radius * onUnitSphere(point) - origin);
  }

  KINEMA_HOST_DEVICE Vec3d toInput(const Vec3d& place) const {
    const Vec3d point = unscaled(place);
    if (!isSpherical) return point;
    const double fromAxis = std::sqrt(point.x * point.x + point.y * point.y);
    const double longitude = std::atan2(point.y, point.x) / radiansPerDegree;
    return {longitude - 360 * std::rint((longitude - middleLongitude) / 360),
            std::atan2(point.z, fromAxis) / radiansPerDegree, top + (lengthOf(point) - 1) * depthOfCentre};
  }

  /// On a sphere the input's vectors point east, north and up, in metres.
  KINEMA_HOST_DEVICE Vec3d vectorToMesh(const Vec3d& place, const Vec3d& vector) const {
    if (!isSpherical) return scale * vector;
    const Compass at = compassAt(unscaled(place));
    const double rise = depthOfCentre > 0 ? vector.z / depthOfCentre : 0;
    return scale * (at.radius / earthRadius * (vector.x * at.east + vector.y * at.north) + rise * at.up);
  }

  KINEMA_HOST_DEVICE Vec3d vectorToInput(const Vec3d& place, const Vec3d& vector) const {
    if (!isSpherical) return 1 / scale * vector;
    const Compass at = compassAt(unscaled(place));
    const double metres = earthRadius / at.radius;
    return 1 / scale *
           Vec3d{metres * dot(vector, at.east), metres * dot(vector, at.north),
                 depthOfCentre * dot(vector, at.up)};
  }

  /// In proportion to the true volume that a unit of the mesh's stands for.
  KINEMA_HOST_DEVICE double volumeFactor(const Vec3d& place) const {
    return depthOfCentre > 0 ? 1 / dot(unscaled(place), unscaled(place)) : 1;
  }

  KINEMA_HOST_DEVICE static Vec3d onUnitSphere(const Vec3d& degrees) {
    // So that -180 and 180, or 0 and 360, give the same bits.
    const double longitude = (degrees.x - 360 * std::floor(degrees.x / 360)) * radiansPerDegree;
    const double latitude = degrees.y * radiansPerDegree;
    return {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
            std::sin(latitude)};
  }

private:
  struct Compass {
    Vec3d east, north, up;
    double radius;
  };

  KINEMA_HOST_DEVICE Vec3d unscaled(const Vec3d& place) const { return 1 / scale * place + origin; }

  KINEMA_HOST_DEVICE static Compass compassAt(const Vec3d& point) {
    const Vec3d up = unitVector(point);
    const Vec3d east = up.x == 0 && up.y == 0 ? Vec3d{0, 1, 0} : unitVector(Vec3d{-up.y, up.x, 0});
    return {east, cross(up, east), up, lengthOf(point)};
  }
};

}  // namespace kinema
