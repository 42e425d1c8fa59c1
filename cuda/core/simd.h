// Compiles a loop once for each instruction set and picks among them at run time.
#pragma once

#include <hwy/targets.h>

#include <cstdint>

#if HWY_ARCH_X86
#include <xmmintrin.h>
#endif

/// Precedes a loop in which no iteration reads what another writes.
#ifdef __clang__
#define KINEMA_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define KINEMA_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif

namespace kinema::host {

#if HWY_ARCH_X86

inline constexpr int avx512Lanes = 16;

/// The tail of any diffusing field passes through the subnormal numbers, which many processors compute
/// a hundred times slower.
class FlushSubnormals {
public:
  FlushSubnormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

private:
  unsigned saved_ = _mm_getcsr();
};

template <class Body>
__attribute__((target("avx2,fma,bmi2,avx512f,avx512vl,avx512dq,avx512bw"), flatten)) void withAvx512(
    const Body& body) {
  body();
}

template <class Body>
__attribute__((target("avx2,fma,bmi2"), flatten)) void withAvx2(const Body& body) {
  body();
}

/// Asking Highway for the supported targets runs CPUID, which traps in a virtual machine.
inline std::int64_t& simdTargets() {
  static std::int64_t targets = hwy::SupportedTargets();
  return targets;
}

/// Inlines all of `body` into a function built for the best instruction set that this processor has.
/// A loop too short to fill an AVX-512 vector is quicker with AVX2.
template <class Body>
void withBestSimd(const Body& body, int loopLength = avx512Lanes) {
  const FlushSubnormals flush;
  if ((simdTargets() & HWY_AVX3) != 0 && loopLength >= avx512Lanes) return withAvx512(body);
  if ((simdTargets() & HWY_AVX2) != 0) return withAvx2(body);
  body();
}

#else

template <class Body>
void withBestSimd(const Body& body, int /*loopLength*/ = 0) {
  body();
}

#endif

}  // namespace kinema::host
