// Many steps of particles with physics. ShortSteps takes them for as long as it can, and hands any other to
// GeneralSteps. Which takes a step depends on the particle alone, so the result is bit for bit the same
// however steps are grouped.
#pragma once

#include "grid/interpolation.h"
#include "particles/physics/physics_view.h"

namespace kinema {

/// Where the short path has left a particle.
template <class Real>
struct Handover {
  std::uint32_t index;
  int step;   ///< of the sweep
  Real left;  ///< of the step's length; 0 if only its random move is, and negative if nothing
};

template <class View>
struct PhysicsSweep {
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  PhysicsView<View> physics;
  const P* from;
  P* to;  ///< may be `from`, as may the next two
  const Vector* velocitiesFrom;
  Vector* velocitiesTo;
  const double* integralsFrom;
  double* integralsTo;
  std::uint32_t firstId;  ///< particles before this one stay as they are
  bool cutsSteps;         ///< whether a life may begin or end within a step
  Texture textures[2];
  double begin;   ///< of the interval
  int firstStep;  ///< counted from there
  int stepCount;
  std::int64_t stepsBefore;  ///< in the whole run
  double wholeStep;
  Real length;  ///< of each step here: less than wholeStep for a partial one
  /// If set, the items are these, whose particles are in `to`.
  const Handover<Real>* handed;

  KINEMA_HOST_DEVICE Body<P, Real> load(std::int64_t index) const {
    const Vector* velocities = handed != nullptr ? velocitiesTo : velocitiesFrom;
    return {(handed != nullptr ? to : from)[index], velocities != nullptr ? velocities[index] : Vector{}};
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, const Body<P, Real>& body) const {
    to[index] = body.p;
    if (velocitiesTo != nullptr) velocitiesTo[index] = body.velocity;
  }

  KINEMA_HOST_DEVICE double startOf(int step) const { return begin + (firstStep + step) * wholeStep; }

  /// Cuts a step to the particle's life. Gives how much later it then starts, and its length, which may be 0.
  KINEMA_HOST_DEVICE Real cutToLife(const P& p, int step, double& delay) const {
    delay = 0;
    if (!cutsSteps) return length;
    const double birth = physics.birthOf(p) - startOf(step);
    const double death = birth + physics.maximumAge;
    delay = larger(birth, 0.0);
    return Real(larger(smaller<double>(length, death) - delay, 0.0));
  }
};

}  // namespace kinema
