#pragma once

#include "core/atomics.h"

namespace kinema {

/// Maps doubles to integers of the same order, all above 0.
KINEMA_HOST_DEVICE std::uint64_t keyOf(double value) {
  constexpr std::uint64_t sign = std::uint64_t(1) << 63U;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

/// Each item takes every `lanes`th tuple, for one component or for the squared magnitude.
template <class Value>
struct SearchRanges {
  const Value* tuples;
  std::int64_t count;
  int components;
  std::int64_t lanes;
  std::uint64_t* keys;  ///< for each range, those of the negated least and of the greatest; 0 at first

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    const auto part = int(item / lanes);
    double low = infinity<double>;
    double high = -low;
    for (std::int64_t index = item % lanes; index < count; index += lanes) {
      const Value* tuple = tuples + index * components;
      double value = part < components ? double(tuple[part]) : 0;
      for (int n = 0; n < components && part == components; ++n) value += double(tuple[n]) * tuple[n];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    atomicMaximum(keys + 2 * part, keyOf(-low));
    atomicMaximum(keys + 2 * part + 1, keyOf(high));
  }
};

}  // namespace kinema
