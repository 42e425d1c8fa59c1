// The passes of a counting sort of particles by position. The order within a bin is not deterministic, and no
// result depends on it.
#pragma once

#include "particles/grid/particle_grid.h"

namespace kinema {

/// Bins are bricks of cells, numbered tile by tile so that neighbours in memory are neighbours in space.
/// Stopped particles are spread over bins of their own, after the others, where they hold up no warp.
struct Bins {
  static constexpr int forStopped = 1024;

  int brickShift[3];  ///< log2 of a brick's cells
  int tileShift[3];   ///< log2 of a tile's bricks
  int tiles[3];

  KINEMA_HOST_DEVICE std::int64_t forMoving() const {
    return std::int64_t(tiles[0]) * tiles[1] * tiles[2] << (tileShift[0] + tileShift[1] + tileShift[2]);
  }

  template <class Real>
  KINEMA_HOST_DEVICE std::int64_t of(const ParticleGrid<Real>& grid, const Particle<Real>& p) const {
    if (!p.moves()) return forMoving() + p.id() % forStopped;
    std::int64_t tile = 0;
    int within = 0;
    KINEMA_UNROLL
    for (int a = 2; a >= 0; --a) {
      const int brick = grid.slotOf(a, grid.axes[a].sampleFor(p.at[a])) >> brickShift[a];
      tile = tile * tiles[a] + (brick >> tileShift[a]);
      within = within << tileShift[a] | (brick & ((1 << tileShift[a]) - 1));
    }
    return tile << (tileShift[0] + tileShift[1] + tileShift[2]) | within;
  }
};

/// Counts each particle in its bin. If `to` is set, also writes the particle there, at the index that the
/// counter gave.
template <class Real>
struct BinParticles {
  ParticleGrid<Real> grid;
  Bins bins;
  const Particle<Real>* from;
  std::uint32_t* counts;
  Particle<Real>* to;
  std::int32_t* order;  ///< receives where each came from; may be null

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = from[index];
    const std::uint32_t place = countOne(counts + bins.of(grid, p));
    if (to != nullptr) to[place] = p;
    if (order != nullptr) order[place] = std::int32_t(index);
  }
};

}  // namespace kinema
