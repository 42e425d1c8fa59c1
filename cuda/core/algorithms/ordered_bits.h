// Numbers as integers of the same order, for the atomics and reductions that take integers alone.
#pragma once

#include <climits>

#include "core/portable.h"

namespace kinema {

template <class Bits>
inline constexpr Bits signBit = Bits(1) << (CHAR_BIT * sizeof(Bits) - 1);

/// Above 0 for every number, so that 0 can stand for none. -0 comes just before +0.
template <class Real>
KINEMA_HOST_DEVICE auto orderedBits(Real value) {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>);
  using Bits = std::conditional_t<std::is_same_v<Real, float>, std::uint32_t, std::uint64_t>;
  Bits bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return (bits & signBit<Bits>) != 0 ? ~bits : bits | signBit<Bits>;
}

KINEMA_HOST_DEVICE double fromOrderedBits(std::uint64_t key) {
  const std::uint64_t bits = (key & signBit<std::uint64_t>) != 0 ? key ^ signBit<std::uint64_t> : ~key;
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

}  // namespace kinema
