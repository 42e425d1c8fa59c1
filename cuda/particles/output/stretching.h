// What both ways of finding the finite-time Lyapunov exponent share.
#pragma once

#include "core/buffer.h"
#include "core/vec3.h"

namespace kinema {

/// In host memory.
struct LyapunovField {
  Buffer exponents;
  Buffer flowMap;
  Buffer statuses;
  Buffer valid;  ///< a byte each
};

/// Of a symmetric matrix, by the trigonometric solution of its cubic.
KINEMA_HOST_DEVICE double largestEigenvalue(const Vec3d& diagonal, double xy, double xz, double yz) {
  const double mean = (diagonal.x + diagonal.y + diagonal.z) / 3;
  const Vec3d d = diagonal - Vec3d{mean, mean, mean};
  const double radius = std::sqrt((dot(d, d) + 2 * (xy * xy + xz * xz + yz * yz)) / 6);
  const double cube = radius * radius * radius;
  if (cube == 0) return mean;
  const double determinant = dot(Vec3d{d.x, xy, xz}, cross(Vec3d{xy, d.y, yz}, Vec3d{xz, yz, d.z}));
  return mean + 2 * radius * std::cos(std::acos(clampTo(determinant / (2 * cube), -1.0, 1.0)) / 3);
}

/// The square of the largest singular value of a matrix.
KINEMA_HOST_DEVICE double largestStretchSquared(const Vec3d (&columns)[3]) {
  return largestEigenvalue(
      {dot(columns[0], columns[0]), dot(columns[1], columns[1]), dot(columns[2], columns[2])},
      dot(columns[0], columns[1]), dot(columns[0], columns[2]), dot(columns[1], columns[2]));
}

}  // namespace kinema
