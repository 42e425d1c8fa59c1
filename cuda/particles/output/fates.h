#pragma once

#include "particles/particle.h"

namespace kinema {

/// How many particles have each status, and how many seeds could never move.
struct Fates {
  static constexpr int statuses = int(ParticleStatus::Unreleased) + 1;
  std::uint32_t withStatus[statuses];
  std::uint32_t seedsOutside;
  std::uint32_t seedsInSolids;

  KINEMA_HOST_DEVICE std::uint32_t operator[](ParticleStatus status) const { return withStatus[int(status)]; }

  KINEMA_HOST_DEVICE void merge(const Fates& other) {
    for (int n = 0; n < statuses; ++n) withStatus[n] += other.withStatus[n];
    seedsOutside += other.seedsOutside;
    seedsInSolids += other.seedsInSolids;
  }
};

/// An item is `length` particles, whose counts each fit a byte.
template <class Real>
struct CountFates {
  using Result = Fates;
  static constexpr int length = 32;

  const ParticleStatus* statuses;
  const Real* ages;
  std::int64_t count;
  std::int64_t seeds;  ///< the particles of the first release

  std::int64_t items() const { return divideRoundingUp<std::int64_t>(count, length); }

  KINEMA_HOST_DEVICE Fates operator()(std::int64_t item) const {
    Fates fates{};
    std::uint64_t packed = 0;
    const std::int64_t end = (item + 1) * length < count ? (item + 1) * length : count;
    for (std::int64_t id = item * length; id < end; ++id) {
      const ParticleStatus status = statuses[id];
      packed += std::uint64_t(1) << 8U * unsigned(status);
      if (status == ParticleStatus::SeededOutside && id < seeds) ++fates.seedsOutside;
      if (status == ParticleStatus::StoppedAtSolid && id < seeds && ages[id] == 0) ++fates.seedsInSolids;
    }
    KINEMA_UNROLL
    for (unsigned n = 0; n < Fates::statuses; ++n) fates.withStatus[n] = std::uint8_t(packed >> 8 * n);
    return fates;
  }
};

}  // namespace kinema
