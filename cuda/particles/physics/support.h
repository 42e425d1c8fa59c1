// The walls that a sphere lies on: a floor, a groove or a corner.
#pragma once

#include "core/vec3.h"

namespace kinema {

template <class Real>
struct Support {
  int walls = 0;
  Vec3<Real> first{};   ///< the normal of one wall
  Vec3<Real> groove{};  ///< the direction that two leave free

  /// The part of a vector that the walls allow.
  KINEMA_HOST_DEVICE Vec3<Real> along(const Vec3<Real>& vector) const {
    return walls < 2 ? vector - dot(vector, first) * first : dot(vector, groove) * groove;
  }

  /// Adds a wall that a move goes into. It takes the place of one that the move then leaves.
  KINEMA_HOST_DEVICE void add(const Vec3<Real>& normal, const Vec3<Real>& move) {
    const bool leavesFirst = dot(move - dot(move, normal) * normal, first) <= 0;
    if (walls == 0 || (walls == 1 && leavesFirst)) {
      *this = {1, normal, {}};
    } else {
      groove = ++walls == 2 ? unitVector(cross(first, normal)) : Vec3<Real>{};
    }
  }
};

}  // namespace kinema
