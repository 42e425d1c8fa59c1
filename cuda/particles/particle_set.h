#pragma once

#include <cstdint>

#include "core/buffer.h"

namespace kinema {

/// The particles that one rank has, in any order. The buffer is on the device, and may have room for more.
struct ParticleSet {
  Buffer particles;
  std::int64_t count = 0;
};

}  // namespace kinema
