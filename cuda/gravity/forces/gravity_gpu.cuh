// What the gravity kernels share.
#pragma once

#include <cstdint>

namespace kinema::device {

/// Pairs in one launch: a fraction of a second on the slowest cards, which run double 64 times slower.
template <class Real>
inline constexpr std::int64_t pairsPerMultiprocessor = 1 << (sizeof(Real) == 4 ? 29 : 24);

/// rsqrtf spends three more instructions on subnormal squares, whose inverse cubes overflow anyway.
__device__ __forceinline__ float inverseRoot(float square) {
  float result;
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(square));
  return result;
}

__device__ __forceinline__ double inverseRoot(double square) {
  return rsqrt(square);
}

}  // namespace kinema::device
