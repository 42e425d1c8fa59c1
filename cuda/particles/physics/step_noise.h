#pragma once

#include "core/counter_random.h"
#include "particles/physics/physics_view.h"

namespace kinema {

/// A walk misses a wall that is this many deviations from both of its ends all but once in 1e8 times.
inline constexpr double safeDeviations = 3;

/// The same numbers on any device and rank.
template <class Real>
struct StepNoise {
  CounterRandom random;
  Vec3<Real> normals{};

  KINEMA_HOST_DEVICE StepNoise(const Dispersion<Real>& dispersion, std::uint32_t id, std::int64_t stepNumber)
      : random(dispersion.randomSeed, std::uint64_t(stepNumber + 1) << 32U | id) {
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!(dispersion.spread[a] > 0)) continue;
      if constexpr (std::is_same_v<Real, float>) {
        normals[a] = random.normalInSingle();
      } else {
        normals[a] = random.normal();
      }
    }
  }
};

}  // namespace kinema
