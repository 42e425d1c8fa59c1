// Single keeps seven digits. Of a temperature in kelvin, the first three say nothing, and a slow change
// rounds away at every step; so such a field is evolved as its difference from a value in its midst.
#pragma once

#include "grid/kernels/pointwise.h"

namespace kinema {

template <class Real>
struct RemoveOffset : Pointwise<Real> {
  const Real* in;
  Real offset;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    return in[s.index] - offset;
  }
};

/// A value that has not changed, a solid's for one, comes back exactly as it was given.
template <class Real>
struct RestoreOffset : RemoveOffset<Real> {
  const Real* original;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Real value = this->in[s.index];
    return choose(value == original[s.index] - this->offset, original[s.index], value + this->offset);
  }
};

}  // namespace kinema
