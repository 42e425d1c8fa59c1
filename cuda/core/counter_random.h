#pragma once

#include <cstdint>

#include "core/portable.h"

namespace kinema {

/// Random numbers that depend only on a seed, an item and how many were drawn, never on the thread.
class CounterRandom {
public:
  KINEMA_HOST_DEVICE CounterRandom(std::uint64_t seed, std::uint64_t item)
      : key_(scramble(scramble(seed + goldenRatio) + item * goldenRatio)) {}

  /// Strictly between 0 and 1.
  KINEMA_HOST_DEVICE double uniform() { return (double(nextBits() >> 12U) + 0.5) * 0x1p-52; }

  KINEMA_HOST_DEVICE double angle() { return 2 * M_PI * uniform(); }

  KINEMA_HOST_DEVICE double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(angle());
  }

  /// The number that `normal` would give, to a float's accuracy. Most cards are far quicker at this.
  KINEMA_HOST_DEVICE float normalInSingle() {
    const float radius = std::sqrt(-2 * std::log(singleUniform()));
#ifdef __CUDA_ARCH__
    return radius * cospif(2 * singleUniform());  // cosf would pull in its range reduction, in double
#else
    return radius * std::cos(float(2 * M_PI) * singleUniform());
#endif
  }

  /// SplitMix64's output function.
  KINEMA_HOST_DEVICE static std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31U);
  }

private:
  KINEMA_HOST_DEVICE std::uint64_t nextBits() {
    return scramble(key_ + ++drawn_ * goldenRatio);
  }

  /// Above 0, and at most 1. It uses 32 bits, more than a float holds, so that a normal's tails reach 6.7
  /// standard deviations.
  KINEMA_HOST_DEVICE float singleUniform() {
    return (float(std::uint32_t(nextBits() >> 32U)) + 0.5F) * 0x1p-32F;
  }

  static constexpr std::uint64_t goldenRatio = 0x9E3779B97F4A7C15U;

  std::uint64_t key_;
  std::uint64_t drawn_ = 0;
};

}  // namespace kinema
