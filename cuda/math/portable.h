// What lets one function compile as device code and as the body of a vectorised host loop.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define KINEMA_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define KINEMA_HOST_DEVICE inline __attribute__((always_inline))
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

// Neither of these is meant for NaN: the back ends would disagree.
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

/// Takes both values already computed, which keeps a host loop free of branches.
template <class T>
KINEMA_HOST_DEVICE T choose(bool condition, T yes, T no) {
  return condition ? yes : no;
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
