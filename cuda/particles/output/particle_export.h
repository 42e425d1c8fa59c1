// The output arrays for the particles of this rank's seeds, in host memory and in the order of their ids.
// Every function is collective.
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

/// Interpolates a grid array, given as one plane for each component, at the particles. Returns tuples.
template <class Real>
Buffer sampleAt(const ParticleSnapshot<Real>& now, const std::vector<Buffer>& planes);

}  // namespace kinema
