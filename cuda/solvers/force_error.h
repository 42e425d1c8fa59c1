#pragma once

#include <cstdint>

#include "math/gravity.h"
#include "runtime/context.h"

namespace kinema {

/// Of |a - exact| / max(|a|, |exact|), over a sample of the bodies.
struct ForceError {
  static constexpr std::int64_t mostSamples = 1024;

  double median = 0;
  double percentile99 = 0;
};

/// Compares the fields of a solved problem, whose sources are its first targets, with a sum over every pair.
/// Holds a second copy of the bodies meanwhile.
template <class Real>
ForceError sampleForceError(Context& context, const GravityProblem<Pull<Real>>& solved);

}  // namespace kinema
