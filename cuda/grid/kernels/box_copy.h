#pragma once

#include "grid/kernels/pointwise.h"

namespace kinema {

/// Copies a box between arrays of different shapes. The lattice has the box's size and the target's strides.
template <class Value>
struct CopyBox : Pointwise<Value> {
  const Value* in;
  std::int64_t inStride[3];

  template <int Inner>
  KINEMA_HOST_DEVICE Value compute(const Sample& s) const {
    return in[s.at[0] + s.at[1] * inStride[1] + s.at[2] * inStride[2]];
  }
};

}  // namespace kinema
