// The passes that write the particles' output arrays, for any view of a domain (see SteppedDomain).
#pragma once

#include "particles/particle.h"

namespace kinema {

template <class View>
struct ShownParticles {
  View view;
  const typename View::P* particles;
  double elapsed;
  bool areById;  ///< whether a particle's place in the output is its id, and not its index

  KINEMA_HOST_DEVICE std::int64_t placeOf(const typename View::P& p, std::int64_t index) const {
    return areById ? p.id() : index;
  }

  KINEMA_HOST_DEVICE double ageWhileMoving(std::uint32_t id) const {
    return larger(elapsed - view.stepper.releases.birthOf(id), 0.0);
  }

  KINEMA_HOST_DEVICE double ageOf(const typename View::P& p) const {
    return p.moves() ? ageWhileMoving(p.id()) : p.ageAtStop;
  }

  KINEMA_HOST_DEVICE Vec3d pointOf(const typename View::P& p, bool wraps, std::uint32_t& laps) const {
    laps = 0;
    const bool hasSeed = view.hasSeedOf(p);
    const Vec3d seed = hasSeed ? view.seedOf(p) : Vec3d{};
    return hasSeed && ageOf(p) == 0 ? seed : view.pointOf(p, seed, wraps, laps);
  }
};

template <class View>
struct ExportPositions : ShownParticles<View> {
  using Real = typename View::Real;
  Vec3<Real>* wrapped;  ///< null to write `unwrapped` instead
  Vec3d* unwrapped;
  std::uint32_t* laps;  ///< may be null

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto p = this->particles[index];
    std::uint32_t ownLaps = 0;
    const std::int64_t place = this->placeOf(p, index);
    const Vec3d point = this->pointOf(p, wrapped != nullptr, ownLaps);
    if (wrapped != nullptr) wrapped[place] = point.as<Real>();
    if (unwrapped != nullptr) unwrapped[place] = point;
    if (laps != nullptr) laps[place] = ownLaps;
  }
};

/// Gives every particle, by id, the motion of one that still moves, all but its velocity.
template <class View>
struct PresetMotion : ShownParticles<View> {
  typename View::Real* ages;
  ParticleStatus* statuses;
  std::int16_t* exitPatches;

  KINEMA_HOST_DEVICE void operator()(std::int64_t id) const {
    ages[id] = typename View::Real(this->ageWhileMoving(std::uint32_t(id)));
    statuses[id] = ParticleStatus::Moving;
    exitPatches[id] = -1;
  }
};

/// If the output is by id, this follows PresetMotion, and so has few values to scatter.
template <class View>
struct ExportMotion : ShownParticles<View> {
  using Real = typename View::Real;
  Vec3<Real>* velocities;
  Real* ages;
  ParticleStatus* statuses;
  std::int16_t* exitPatches;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto p = this->particles[index];
    const std::int64_t place = this->placeOf(p, index);
    velocities[place] =
        p.moves() ? this->view.velocityOf(p, this->view.stepper.clock.weightAt(this->elapsed)) : Vec3<Real>{};
    if (this->areById && p.moves()) return;
    ages[place] = Real(this->ageOf(p));
    statuses[place] = p.status();
    exitPatches[place] =
        std::int16_t(p.status() == ParticleStatus::LeftDomain ? this->view.exitPatchOf(p) : -1);
  }
};

template <class View>
struct ExportCellWidths : ShownParticles<View> {
  float* widths;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto p = this->particles[index];
    widths[this->placeOf(p, index)] = p.moves() ? float(this->view.cellWidthAt(p)) : 1;
  }
};

/// One component of an array.
template <class View>
struct SampleAtParticles : ShownParticles<View> {
  using Real = typename View::Real;
  const Real* values;
  bool onCells;
  Real* component;  ///< of the first tuple
  int components;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto p = this->particles[index];
    component[this->placeOf(p, index) * components] = p.status() == ParticleStatus::SeededOutside
                                                          ? notANumber<Real>
                                                          : this->view.sampleAt(p, values, onCells);
  }
};

}  // namespace kinema
