// The point about which forces are summed, where a float is finest, and what rounding about it costs.
#pragma once

#include "core/context.h"
#include "gravity/body_steps.h"
#include "gravity/local_bodies.h"

namespace kinema {

/// A point among the bodies with mass, which outliers cannot move. It goes straight on until it is found
/// again.
struct ForceCentre {
  Motion median;  ///< on each axis
  double time;    ///< at which that was found
  double grain;   ///< a power of two, or 0

  Vec3d positionAt(double now) const { return median.position + (now - time) * median.velocity; }

  /// It moves in whole grains, so that taking it from a float position rounds nothing.
  Motion roundedAt(double now) const;
};

/// The bodies of all ranks at one time, in the solver's units.
struct BodySnapshot {
  LocalBodies local;
  const Motion* motions;  ///< the share's, on the device
  std::int64_t sourceTotal;
  std::int64_t total;
};

/// Collective. `drift`, the centre of mass's velocity, is steadier than a median, and takes its place if it
/// is typical of the bodies.
ForceCentre findForceCentre(Context& context, const BodySnapshot& bodies, double time, const Vec3d& drift);

/// Collective. Whether rounding the positions to floats about `centre` changes the pull on some body of a
/// sample by over 0.1% of the sum of its parts' magnitudes.
bool singleBlursForces(Context& context, const BodySnapshot& bodies, const Vec3d& centre, double softening);

}  // namespace kinema
