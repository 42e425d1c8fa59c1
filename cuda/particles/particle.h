#pragma once

#include "core/vec3.h"

namespace kinema {

/// A particle stores one of the first four. The rest follow from the time, and are only in the output.
enum class ParticleStatus : std::uint8_t {
  Moving,
  LeftDomain,
  StoppedAtSolid,
  SeededOutside,
  TooOld,
  Unreleased
};

/// A position is a cell and an offset in it, so a small step is as precise far from the origin as near it.
/// The flow (see ParticleStepper) defines what the cell and the offset mean.
template <class Real, class Cell = Vec3<int>>
struct alignas(16) Particle {
  static constexpr std::int64_t mostIds = 1 << 30;

  Cell at;
  std::uint32_t idAndStatus;
  Vec3<Real> offset;
  Real ageAtStop;  ///< until it stops, a particle with physics keeps 1 here once it has begun to move

  KINEMA_HOST_DEVICE std::uint32_t id() const { return idAndStatus >> 2U; }
  KINEMA_HOST_DEVICE ParticleStatus status() const { return ParticleStatus(idAndStatus & 3U); }
  KINEMA_HOST_DEVICE bool moves() const { return status() == ParticleStatus::Moving; }
  KINEMA_HOST_DEVICE void stop(ParticleStatus why, double age) {
    idAndStatus |= std::uint32_t(why);
    ageAtStop = Real(age);
  }
  KINEMA_HOST_DEVICE void resume() {
    idAndStatus &= ~3U;
    ageAtStop = 1;
  }
};

template <class Flow>
using ParticleOf = Particle<typename Flow::Scalar, typename Flow::Cell>;

/// Whether the particle is in a cell of another rank.
template <class Flow>
KINEMA_HOST_DEVICE bool isOutgoing(const Flow& flow, const ParticleOf<Flow>& p) {
  return p.status() != ParticleStatus::SeededOutside && !flow.owns(p.at);
}

}  // namespace kinema
