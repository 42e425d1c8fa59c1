#pragma once

#include <cstdint>

#include "core/buffer.h"

namespace kinema {

/// The particles that one rank has, in any order. The buffer is on the device, and may have room for more.
struct ParticleSet {
  Buffer particles;
  std::int64_t count = 0;
};

/// Rounds a count up to one of a few capacities, so that the pool can reuse the buffers of a set of particles
/// whose size changes at every step.
inline std::int64_t roundedCapacity(std::int64_t count) {
  std::int64_t unit = 1;
  while (8 * unit < count) unit *= 2;
  return (count + unit - 1) / unit * unit;
}

}  // namespace kinema
