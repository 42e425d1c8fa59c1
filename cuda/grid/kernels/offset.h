// Single keeps seven digits. A temperature in kelvin spends the first three on its constant level, and a slow
// change rounds away at every step. So such a field is evolved as its difference from the middle of its
// range.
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

/// A value that has not changed, such as a solid's, comes back exactly as it was given.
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
