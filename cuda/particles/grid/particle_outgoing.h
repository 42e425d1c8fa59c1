// The passes that separate the outgoing particles, which have left a rank's cells, from those that stay.
#pragma once

#include "particles/grid/particle_grid.h"

namespace kinema {

/// Writes 1 for each particle outside the cells from `begin` up to `end`, and 0 for the rest. It also writes
/// a 0 after the last particle, where the scan leaves the total.
template <class Real>
struct MarkOutgoing {
  ParticleGrid<Real> grid;
  Vec3<int> begin;
  Vec3<int> end;
  const Particle<Real>* particles;
  std::int64_t count;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    marks[index] = index < count && leaves(particles[index]) ? 1 : 0;
  }

  KINEMA_HOST_DEVICE bool leaves(const Particle<Real>& p) const {
    bool isOutside = false;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int sample = grid.axes[a].sampleFor(p.at[a]);
      isOutside = isOutside || sample < begin[a] || sample >= end[a];
    }
    return isOutside && p.status() != ParticleStatus::SeededOutside;
  }
};

/// Copies either the outgoing particles or those that stay, in order.
template <class Real>
struct PickParticles {
  const Particle<Real>* from;
  const std::uint32_t* outgoingBefore;
  bool picksOutgoing;
  Particle<Real>* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t before = outgoingBefore[index];
    const bool leaves = outgoingBefore[index + 1] > before;
    if (leaves == picksOutgoing) to[leaves ? before : index - before] = from[index];
  }
};

}  // namespace kinema
