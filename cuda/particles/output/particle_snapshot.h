#pragma once

#include "particles/physics/particle_physics.h"

namespace kinema {

/// This rank's particles at one time. Its methods are collective, and give host arrays for the particles of
/// this rank's seeds, in the order of their ids.
struct ParticleSnapshot {
  ParticleDomain& domain;
  const SeedOwners& owners;
  ParticleSet set;
  double elapsed;
  std::int64_t shownCount;   ///< the particles that this rank's seeds have released
  ParticlePhysics* physics;  ///< null for plain tracers
  PhysicsRecord record;
  double step;

  ParticlePositions positions(PositionKind kind = PositionKind::Wrapped) const {
    return domain.positionsOf(set, owners, elapsed, kind);
  }
  ParticleMotion motion() const {
    return physics != nullptr ? physics->motionOf(set, owners, elapsed, step)
                              : domain.motionOf(set, owners, elapsed);
  }
  Buffer integrals(int first, int components) const {
    return physics->integralsOf(set, owners, first, components);
  }
  Buffer sample(const SampledArray& array) const { return domain.sampleAt(set, owners, array); }
};

}  // namespace kinema
