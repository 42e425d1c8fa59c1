#pragma once

#include <cstdint>

#include "core/context.h"

namespace kinema {

enum class GalaxyModel { Plummer, Disc, Collision };

/// Host buffers of floats. The total mass is 1, G is 1, and the centre of mass rests at the origin.
struct Galaxy {
  static constexpr int floatsPerBody = 8;

  Buffer positions;
  Buffer velocities;
  Buffer masses;
  Buffer components;  ///< a DiscGalaxy::Part; a Plummer sphere is all bulge
};

/// Bodies [begin, end) of a galaxy.
struct GalaxyPiece {
  std::int64_t begin;
  std::int64_t end;
};

/// Runs on the CPU. The same seed gives the same bodies, whatever the threads and the pieces. The pieces of
/// the context's ranks must follow one another and make the whole. A rank that is alone may ask for any
/// piece, but draws all the bodies to find their centre.
Galaxy makeGalaxy(Context& context, GalaxyModel model, std::int64_t count, int seed, GalaxyPiece piece);

inline Galaxy makeGalaxy(Context& context, GalaxyModel model, std::int64_t count, int seed) {
  return makeGalaxy(context, model, count, seed, {0, count});
}

}  // namespace kinema
