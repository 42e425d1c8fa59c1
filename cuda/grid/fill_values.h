// The numbers with which files mark missing data.
#pragma once

#include "core/portable.h"

namespace kinema {

/// Any value at least this large is a fill value. The margin admits 1e20 rounded to a float.
inline constexpr double smallestFillValue = 0.999999e20;

/// NaN, or a finite value whose magnitude is `fillFrom` or more.
template <class Real>
KINEMA_HOST_DEVICE bool isMissing(Real value, Real fillFrom) {
  return both(!(std::fabs(value) < fillFrom), std::fabs(value) != infinity<Real>);
}

/// Whether a value matches a fill value that the user typed. The tolerance allows for digits left off, and is
/// narrower than the steps between values that were packed into 16 bits.
template <class Real>
KINEMA_HOST_DEVICE bool isFillValue(Real value, Real typed) {
  return std::fabs(value - typed) <= Real(1e-5) * std::fabs(typed);
}

}  // namespace kinema
