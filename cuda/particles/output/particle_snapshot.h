#pragma once

#include "particles/particle_domain.h"

namespace kinema {

/// This rank's particles at one time. Its methods are collective, and give host arrays for the particles of
/// this rank's seeds, in the order of their ids.
struct ParticleSnapshot {
  ParticleDomain& domain;
  const SeedOwners& owners;
  ParticleSet set;
  double elapsed;
  std::int64_t shownCount;  ///< the particles that this rank's seeds have released

  ParticlePositions positions(PositionKind kind = PositionKind::Wrapped) const {
    return domain.positionsOf(set, owners, elapsed, kind);
  }
  ParticleMotion motion() const { return domain.motionOf(set, owners, elapsed); }
  Buffer sample(const SampledArray& array) const { return domain.sampleAt(set, owners, array); }
};

}  // namespace kinema
