// Forces are summed from positions relative to a centre among the bodies, since floats are finest near 0.
// This file finds that centre, and checks the error of rounding about it.
#pragma once

#include "core/context.h"
#include "gravity/body_steps.h"
#include "gravity/local_bodies.h"

namespace kinema {

/// A point among the bodies with mass, which outliers cannot move. It moves at constant velocity until it is
/// recomputed.
struct ForceCentre {
  Motion median;  ///< on each axis
  double time;    ///< at which the median was found
  double grain;   ///< a power of two, or 0

  Vec3d positionAt(double now) const { return median.position + (now - time) * median.velocity; }

  /// The centre, with its position rounded to a multiple of `grain`, so that subtracting it from a float
  /// position rounds nothing.
  Motion roundedAt(double now) const;
};

/// The bodies of all ranks at one time, in the solver's units.
struct BodySnapshot {
  LocalBodies local;
  const Motion* motions;  ///< of the local bodies, on the device
  std::int64_t sourceTotal;
  std::int64_t total;
};

/// Collective. `drift`, the centre of mass's velocity, is steadier than the median velocity, and replaces it
/// if `drift` is typical of the bodies.
ForceCentre findForceCentre(Context& context, const BodySnapshot& bodies, double time, const Vec3d& drift);

/// Collective. Whether rounding the positions to floats about `centre` changes the pull on some sampled body
/// by over 0.1% of the summed magnitudes of the pairwise pulls on it.
bool singleLosesAccuracy(Context& context, const BodySnapshot& bodies, const Vec3d& centre, double softening);

}  // namespace kinema
