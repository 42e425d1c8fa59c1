// What lets one function compile as device code and as the body of a vectorised host loop.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#define KINEMA_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define KINEMA_HOST_DEVICE inline __attribute__((always_inline))
#endif

// For the rare path of a hot loop, which is then compiled once.
#ifdef __CUDACC__
#define KINEMA_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define KINEMA_OUT_OF_LINE __attribute__((noinline))
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define KINEMA_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define KINEMA_UNROLL
#else
#define KINEMA_UNROLL _Pragma("GCC unroll 32")
#endif

namespace kinema {

template <class Real>
inline constexpr Real infinity = std::numeric_limits<Real>::infinity();

template <class Real>
inline constexpr Real notANumber = std::numeric_limits<Real>::quiet_NaN();

// Do not pass NaN to `smaller` or `larger`: the back ends would disagree.
template <class T>
KINEMA_HOST_DEVICE T smaller(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::min(a, b);
#else
  return b < a ? b : a;
#endif
}

template <class T>
KINEMA_HOST_DEVICE T larger(T a, T b) {
#ifdef __CUDA_ARCH__
  return ::max(a, b);
#else
  return a < b ? b : a;
#endif
}

template <class T>
KINEMA_HOST_DEVICE T clampTo(T value, T low, T high) {
  return smaller(larger(value, low), high);
}

/// `condition ? yes : no` for a number. On the host it masks bits: GCC would turn the plain form into a
/// branch around whatever computes each side, and then refuse to vectorise the loop.
template <class T>
KINEMA_HOST_DEVICE T choose(bool condition, T yes, T no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  using Bits = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
  static_assert(sizeof(T) == sizeof(Bits));
  Bits yesBits = 0;
  Bits bits = 0;
  std::memcpy(&yesBits, &yes, sizeof(T));
  std::memcpy(&bits, &no, sizeof(T));
  const Bits mask = -Bits(condition);
  bits = (yesBits & mask) | (bits & ~mask);
  std::memcpy(&no, &bits, sizeof(T));
  return no;
#endif
}

/// `&&` without its branch.
KINEMA_HOST_DEVICE bool both(bool a, bool b) {
  return a & b;
}

/// Guards work that is harmless when the condition is false. The GPU skips it; a host loop does it anyway,
/// since a branch would keep it from being vectorised.
KINEMA_HOST_DEVICE bool mayHold([[maybe_unused]] bool condition) {
#ifdef __CUDA_ARCH__
  return condition;
#else
  return true;
#endif
}

/// Within two units in the last place, which on the GPU is several times quicker than exact rounding.
template <class Real>
KINEMA_HOST_DEVICE Real quotient(Real dividend, Real divisor) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<Real, float>) return __fdividef(dividend, divisor);
#endif
  return dividend / divisor;
}

/// Gives exactly `from` at fraction 0, and wherever the two ends are equal.
template <class Real>
KINEMA_HOST_DEVICE Real mix(Real from, Real to, Real fraction) {
  return from + fraction * (to - from);
}

template <class Real>
KINEMA_HOST_DEVICE bool isNan(Real value) {
  return value != value;  // NOLINT(misc-redundant-expression): vectorises, unlike std::isnan
}

template <class Real>
KINEMA_HOST_DEVICE bool isFinite(Real value) {
  return std::fabs(value) < infinity<Real>;
}

template <class Integer>
KINEMA_HOST_DEVICE constexpr Integer divideRoundingUp(Integer count, Integer size) {
  return (count + size - 1) / size;
}

}  // namespace kinema
