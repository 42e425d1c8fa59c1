#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"

namespace kinema {

/// Sorts 64-bit keys with their 32-bit values on the context's device, keeping ties in order. May overwrite
/// or replace the buffers. Only the low `keyBits` of a key may be set.
void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count, int keyBits = 64);

/// What radixSort holds for each key and its value.
inline constexpr double sortedPairBytes = 2 * (sizeof(std::uint64_t) + sizeof(std::int32_t));

/// How many bits the numbers up to `largest` need.
inline int bitsToCount(std::int64_t largest) {
  return 64 - __builtin_clzll(std::uint64_t(largest) | 1U);
}

/// Sorts on the host. All the ids are below `limit`.
void sortIds(Context& context, std::vector<std::uint32_t>& ids, std::int64_t limit);

namespace device {
void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count, int keyBits = 64);
}

}  // namespace kinema
