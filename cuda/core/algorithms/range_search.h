#pragma once

#include "core/algorithms/ordered_bits.h"
#include "core/atomics.h"

namespace kinema {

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
    atomicMaximum(keys + 2 * part, orderedBits(-low));
    atomicMaximum(keys + 2 * part + 1, orderedBits(high));
  }
};

}  // namespace kinema
