// What the particles of this rank's seeds show, in host memory and in the order of their ids. All of it is
// collective.
#pragma once

#include <vector>

#include "particles/output/particle_snapshot.h"

namespace kinema {

struct ParticlePositions {
  Buffer points;
  Buffer laps;  ///< a 32-bit number each, which changes when the particle wraps
};

struct ParticleMotion {
  Buffer velocities;
  Buffer ages;
  Buffer statuses;
};

template <class Real>
ParticlePositions positionsOf(const ParticleSnapshot<Real>& now, bool withLaps);

template <class Real>
ParticleMotion motionOf(const ParticleSnapshot<Real>& now);

/// Tuples of the grid's array that has these planes.
template <class Real>
Buffer sampleAt(const ParticleSnapshot<Real>& now, const std::vector<Buffer>& planes);

}  // namespace kinema
