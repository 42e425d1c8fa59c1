#pragma once

#include "grid/interpolation.h"

namespace kinema::bench {

/// What a user would try, to keep the texels that a multiprocessor is reading within its cache.
struct ParticleLaunch {
  /// If not 0, the seeds are a lattice of 2^latticeBits a side, which threads take in bricks, not in rows.
  int latticeBits = 0;
  /// If not 0, at most about this many threads share a multiprocessor.
  int residentThreads = 0;
};

/// RK4 in a periodic cube, one thread a particle, through a texture. Positions are three floats, in cells.
void textbookParticles(Texture velocity, int size, const float* from, float* to, int count, int steps,
                       float timeStep, ParticleLaunch launch);

}  // namespace kinema::bench
