// Which seed a particle comes from, and when.
#pragma once

#include "core/portable.h"

namespace kinema {

/// The particle with id `release` × seedCount + `seed` is born at time `release` × interval.
struct Releases {
  std::uint32_t seedCount;
  double interval;

  KINEMA_HOST_DEVICE double birthOf(std::uint32_t id) const {
    const std::uint32_t release = id / seedCount;
    return release * interval;
  }
};

/// The seeds that one rank has, of `all`.
struct SeedRange {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t all;

  /// The id of the particle at index `place`, when the particles of these seeds are sorted by id.
  KINEMA_HOST_DEVICE std::uint32_t idAt(std::uint32_t place) const {
    return place / count * all + first + place % count;
  }
};

}  // namespace kinema
