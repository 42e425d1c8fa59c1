#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"

namespace kinema {

/// One tuple for each particle.
struct ParticleColumn {
  Buffer tuples;
  std::size_t tupleBytes;
};

/// The particles that one rank has, in any order. The buffers are on the device, and may have room for more.
struct ParticleSet {
  Buffer particles;
  std::int64_t count = 0;
  /// What physics keeps for each particle, in the same order. A tuple is a whole number of 32-bit words.
  std::vector<ParticleColumn> carried{};
};

/// Rounds a count up to one of a few capacities, so that the pool can reuse the buffers of a set of particles
/// whose size changes at every step.
inline std::int64_t roundedCapacity(std::int64_t count) {
  std::int64_t unit = 1;
  while (8 * unit < count) unit *= 2;
  return (count + unit - 1) / unit * unit;
}

}  // namespace kinema
