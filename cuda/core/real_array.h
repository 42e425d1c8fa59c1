#pragma once

#include "core/buffer.h"
#include "core/portable.h"

namespace kinema {

/// Floats or doubles, for a kernel that is not worth compiling for each. With no values, all are `uniform`.
struct RealArray {
  const void* values = nullptr;
  bool isDouble = false;
  double uniform = 0;

  KINEMA_HOST_DEVICE double operator[](std::int64_t index) const {
    if (values == nullptr) return uniform;
    return isDouble ? static_cast<const double*>(values)[index] : static_cast<const float*>(values)[index];
  }
};

template <class Real>
RealArray realArrayOf(const Buffer& values) {
  return {values.as<void>(), std::is_same_v<Real, double>};
}

/// A number at each of a set of sites, which takes no memory if it is the same at all.
struct Coefficient {
  double uniform = 0;
  Buffer values{};
  bool isDouble = true;

  bool isZero() const { return !values && uniform == 0; }
  RealArray view() const { return {values.as<void>(), isDouble, uniform}; }
  bool operator==(const Coefficient& other) const {
    return values == other.values && uniform == other.uniform;
  }
};

}  // namespace kinema
