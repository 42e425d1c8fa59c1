#pragma once

#include "core/context.h"
#include "particles/output/particle_output.h"
#include "particles/particle_set.h"
#include "particles/seed_owners.h"

namespace kinema {

/// This rank's particles at one time, with all that is needed to show them.
template <class Real>
struct ParticleSnapshot {
  Context& context;
  const SeedOwners& owners;
  ParticleSet set;
  ParticleView<Real> view;  ///< of that set
  std::int64_t shownCount;  ///< the particles that this rank's seeds have released
  bool isDistributed;

  ParticleView<Real> viewOf(const Buffer& particles) const {
    ParticleView<Real> other = view;
    other.particles = particles.as<Particle<Real>>();
    return other;
  }
};

}  // namespace kinema
