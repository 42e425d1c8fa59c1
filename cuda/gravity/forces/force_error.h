#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/forces/gravity.h"
#include "gravity/local_bodies.h"
#include "gravity/ranks/body_owners.h"

namespace kinema {

/// Statistics of the acceleration's error, |a - exact| / max(|a|, |exact|), over a sample of the bodies.
struct ForceError {
  static constexpr std::int64_t mostSamples = 1024;

  double median = 0;
  double percentile99 = 0;
};

/// Compares the fields of a solved problem, whose sources are its first targets, with a sum over every pair.
/// Holds a second copy of the bodies meanwhile.
template <class Real>
ForceError sampleForceError(Context& context, const GravityProblem<Pull<Real>>& solved);

/// Collective: the same for bodies that are distributed over ranks, with the same sample as on one rank.
template <class Real>
ForceError sampleForceError(Context& context, const BodyOwners& owners, const LocalBodies& local,
                            const Buffer& bodies, double softening, const Buffer& fields);

}  // namespace kinema
