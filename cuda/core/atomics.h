// The few atomic operations that kernels need, on either device.
#pragma once

#include <cstdint>

#include "core/portable.h"

namespace kinema {

/// An acquire-release exchange: a thread that reads `value` from the slot also sees all that this thread
/// wrote before.
KINEMA_HOST_DEVICE std::int32_t exchangeInOrder(std::int32_t* slot, std::int32_t value) {
#ifdef __CUDA_ARCH__
  __threadfence();
  const std::int32_t before = atomicExch(slot, value);
  __threadfence();
  return before;
#else
  return __atomic_exchange_n(slot, value, __ATOMIC_ACQ_REL);
#endif
}

/// For a flag that many threads may set to the same value.
template <class T>
KINEMA_HOST_DEVICE void storeRelaxed(T* slot, T value) {
#ifdef __CUDA_ARCH__
  *slot = value;
#else
  __atomic_store(slot, &value, __ATOMIC_RELAXED);
#endif
}

/// Increments atomically, and returns the previous count.
KINEMA_HOST_DEVICE std::uint32_t countOne(std::uint32_t* counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(counter, 1U);
#else
  return __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED);
#endif
}

/// An atomic maximum. It reads first, so that threads do not contend for a slot that seldom changes.
KINEMA_HOST_DEVICE void atomicMaximum(std::uint64_t* slot, std::uint64_t value) {
#ifdef __CUDA_ARCH__
  if (*static_cast<volatile std::uint64_t*>(slot) < value) {
    atomicMax(reinterpret_cast<unsigned long long*>(slot), static_cast<unsigned long long>(value));
  }
#else
  std::uint64_t seen = __atomic_load_n(slot, __ATOMIC_RELAXED);
  while (seen < value &&
         !__atomic_compare_exchange_n(slot, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
#endif
}

KINEMA_HOST_DEVICE void atomicIncrease(std::int64_t* slot, std::int64_t by) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(slot), static_cast<unsigned long long>(by));
#else
  __atomic_fetch_add(slot, by, __ATOMIC_RELAXED);
#endif
}

}  // namespace kinema
