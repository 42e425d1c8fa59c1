#pragma once

#include "core/transfers.h"
#include "particles/physics/particle_physics.h"

namespace kinema {

/// This rank's particles at one time. Its methods are collective, and give arrays for the particles of
/// this rank's seeds, in the order of their ids.
struct ParticleSnapshot {
  Device& device;
  ParticleDomain& domain;
  const SeedOwners& owners;
  ParticleSet set;
  double elapsed;
  std::int64_t shownCount;   ///< the particles that this rank's seeds have released
  ParticlePhysics* physics;  ///< null for plain tracers
  PhysicsRecord record;
  double step;

  ParticlePositions positionsOnDevice(PositionKind kind) const {
    return domain.positionsOf(set, owners, elapsed, kind);
  }
  ParticleMotion motionOnDevice() const {
    return physics != nullptr ? physics->motionOf(set, owners, elapsed, step)
                              : domain.motionOf(set, owners, elapsed);
  }
  Buffer integralsOnDevice(int first, int components) const {
    return physics->integralsOf(set, owners, first, components);
  }
  Buffer sampleOnDevice(const SampledArray& array) const { return domain.sampleAt(set, owners, array); }

  ParticlePositions positions(PositionKind kind = PositionKind::Wrapped) const {
    const ParticlePositions found = positionsOnDevice(kind);
    return {onHost(found.points), onHost(found.laps)};
  }
  ParticleMotion motion() const {
    const ParticleMotion found = motionOnDevice();
    return {onHost(found.velocities), onHost(found.ages), onHost(found.statuses), onHost(found.exitPatches)};
  }
  Buffer sample(const SampledArray& array) const { return onHost(sampleOnDevice(array)); }

  Buffer onHost(const Buffer& array) const { return array ? readableOnHost(device, array) : array; }
};

}  // namespace kinema
