// Finds the close encounters that the steps cannot follow.
#pragma once

#include "gravity/planets/motion_sums.h"

namespace kinema {

/// Within this many Hill radii, a planet's pull is no longer a small change to an orbit about the star.
inline constexpr int closeHillRadii = 3;
/// An encounter is followed if the bodies take this many steps to move by their distance from each other.
inline constexpr int stepsInFollowedPass = 32;

/// A planet at one time, relative to the star.
struct Planet {
  Motion motion;
  double mass;          ///< times the gravitational constant
  double reachSquared;  ///< of closeHillRadii Hill radii
};

/// The first encounter of a body that was not followed. All zeros if there has been none.
struct ClosePass {
  float time;           ///< the solver's, since the start
  std::int32_t planet;  ///< counted from 1
};

/// A quick test that misses nothing: whether two bodies may come within reach during `watch` before or after.
KINEMA_HOST_DEVICE bool mayPassClose(const Vec3d& offset, const Vec3d& velocity, double reachSquared,
                                     double watch) {
  return dot(offset, offset) - 2 * watch * std::fabs(dot(offset, velocity)) < reachSquared;
}

/// Whether they do, along straight lines, and too quickly for the step. `when` is the time from now at which
/// they are nearest.
KINEMA_HOST_DEVICE bool passesTooQuickly(const Vec3d& offset, const Vec3d& velocity, double mass,
                                         double reachSquared, double watch, double step, double& when) {
  const double speedSquared = dot(velocity, velocity);
  when = speedSquared > 0 ? clampTo(-dot(offset, velocity) / speedSquared, -watch, watch) : 0;
  const double distance = lengthOf(offset + when * velocity);
  const double span = stepsInFollowedPass * step;
  return distance * distance < reachSquared &&
         distance * distance * distance <= span * span * (speedSquared * distance + mass);
}

}  // namespace kinema
