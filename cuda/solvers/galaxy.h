#pragma once

#include <cstdint>

#include "runtime/context.h"

namespace kinema {

enum class GalaxyModel { Plummer, Disc, Collision };

/// Host buffers of floats. The total mass is 1, G is 1, and the centre of mass rests at the origin.
struct Galaxy {
  static constexpr int floatsForABody = 8;

  Buffer positions;
  Buffer velocities;
  Buffer masses;
  Buffer components;  ///< a DiscGalaxy::Part; a Plummer sphere is all bulge
};

/// Runs on the CPU. The same seed gives the same bodies, whatever the thread count.
Galaxy makeGalaxy(Context& context, GalaxyModel model, std::int64_t count, int seed);

}  // namespace kinema
