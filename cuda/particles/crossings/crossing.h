#pragma once

#include "core/vec3.h"

namespace kinema {

/// Where and when a path went through a surface.
struct Crossing {
  Vec3d point;
  Vec3d velocity;  ///< in the input's units
  double elapsed;
  float slack;  ///< another crossing within this time is this one again, found in the next facet
  std::uint32_t id;
  std::int32_t surface;
  std::int32_t direction;  ///< 1 along the surface's normal as time goes forward, else -1
};

}  // namespace kinema
