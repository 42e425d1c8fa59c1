// The passes that write the particles' output arrays.
#pragma once

#include "particles/grid/particle_seeds.h"

namespace kinema {

/// The index of a particle in the output: its id if this rank has all the particles, and otherwise its index
/// in the set.
template <class Real>
KINEMA_HOST_DEVICE std::int64_t outputPlace(const ParticleGrid<Real>& grid, const Particle<Real>& p,
                                            std::int64_t index) {
  return grid.windowMiss == nullptr ? p.id() : index;
}

template <class Real>
struct ParticleView {
  GridStepper<Real> stepper;
  Seeds<Real> seeds;
  const Particle<Real>* particles;
  double elapsed;

  KINEMA_HOST_DEVICE double ageOf(const Particle<Real>& p) const {
    return p.moves() ? larger(elapsed - stepper.releases.birthOf(p.id()), 0.0) : p.ageAtStop;
  }

  /// The particle's position in the world, as its seed plus a displacement, so that a coordinate along no
  /// axis of the grid is kept. If `wraps`, whole periods are taken off, and `laps` is a hash of how many.
  KINEMA_HOST_DEVICE Vec3d pointOf(const Particle<Real>& p, bool wraps, std::uint32_t& laps) const {
    const Vec3d seed = seeds.point(p.id() % stepper.releases.seedCount);
    Vec3d point = seed;
    laps = 0;
    if (ageOf(p) == 0) return point;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const ParticleAxis<Real>& axis = stepper.flow.axes[a];
      const double position = axis.position(p.at[a], p.offset[a]);
      const double lap = wraps && axis.periodic ? std::floor(position / axis.length) : 0;
      laps = laps * 2039 + std::uint32_t(int(lap));
      point +=
          (position - lap * axis.length - seeds.placement.positionOf(seed, a)) * seeds.placement.basis[a];
    }
    return point;
  }

  /// A move in mean spacings at the particle, as a vector in true lengths.
  KINEMA_HOST_DEVICE Vec3d inWorld(const Particle<Real>& p, const Vec3d& move) const {
    const Vec3d* basis = seeds.placement.trueLength;
    return move.x / stepper.flow.stretchAt(p) * basis[0] + move.y * basis[1] + move.z * basis[2];
  }
};

template <class Real>
struct ExportPositions : ParticleView<Real> {
  Vec3<Real>* positions;
  std::uint32_t* laps;  ///< may be null

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = this->particles[index];
    std::uint32_t ownLaps = 0;
    const std::int64_t place = outputPlace(this->stepper.flow, p, index);
    positions[place] = this->pointOf(p, true, ownLaps).template as<Real>();
    if (laps != nullptr) laps[place] = ownLaps;
  }
};

template <class Real>
struct ExportMotion : ParticleView<Real> {
  Vec3<Real>* velocities;
  Real* ages;
  ParticleStatus* statuses;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = this->particles[index];
    const ParticleGrid<Real>& grid = this->stepper.flow;
    Vec3<Real> velocity{};
    if (p.moves()) {
      const InterpolationStencil<Real> samples = grid.around(p);
      if (samples.inFluid) velocity = grid.velocity(samples, this->stepper.clock.weightAt(this->elapsed));
    }
    const std::int64_t place = outputPlace(grid, p, index);
    velocities[place] = this->inWorld(p, this->seeds.placement.speedUnit * velocity.template as<double>())
                            .template as<Real>();
    ages[place] = Real(this->ageOf(p));
    statuses[place] = p.status();
  }
};

/// One component of a grid's array. NaN outside the fluid.
template <class Real>
struct SampleAtParticles {
  ParticleGrid<Real> grid;
  const Particle<Real>* particles;
  const Real* values;
  Real* component;  ///< of the first tuple
  int components;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = particles[index];
    Real value = notANumber<Real>;
    if (p.status() != ParticleStatus::SeededOutside) {
      const InterpolationStencil<Real> samples = grid.around(p);
      if (samples.inFluid) value = samples.interpolate([&](std::int64_t sample) { return values[sample]; });
    }
    component[outputPlace(grid, p, index) * components] = value;
  }
};

template <class Real>
struct OrderById {
  const Particle<Real>* from;
  Particle<Real>* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = from[index];
    to[p.id()] = p;
  }
};

}  // namespace kinema
