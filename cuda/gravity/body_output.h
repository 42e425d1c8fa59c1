// From the solver's units and order back to the user's.
#pragma once

#include <cstdint>

#include "gravity/body_steps.h"

namespace kinema {

/// The solver's units, measured in the user's. They are powers of two, and the origin can be subtracted from
/// every position without rounding, so converting loses nothing.
struct BodyUnits {
  Vec3d origin{};
  double length = 1;
  double speed = 1;
  double mass = 1;

  KINEMA_HOST_DEVICE double time() const { return length / speed; }

  KINEMA_HOST_DEVICE Vec3d userPosition(const Vec3d& position) const {
    Vec3d result = length * position;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (origin[axis] != 0) result[axis] += origin[axis];  // adding 0 would lose the sign of -0
    }
    return result;
  }
};

/// In the user's units.
struct BodyTotals {
  double kineticEnergy;
  double potentialEnergy;
  Vec3d momentum;
  Vec3d angularMomentum;  ///< about the user's origin
  double kineticEnergyAboutCentre;
  double largestOutput;  ///< before it was rounded to the working precision

  KINEMA_HOST_DEVICE void merge(const BodyTotals& other) {
    kineticEnergy += other.kineticEnergy;
    potentialEnergy += other.potentialEnergy;
    momentum += other.momentum;
    angularMomentum += other.angularMomentum;
    kineticEnergyAboutCentre += other.kineticEnergyAboutCentre;
    largestOutput = larger(largestOutput, other.largestOutput);
  }
};

template <class Field>
struct ExportBodies {
  using Real = typename Field::Real;
  using Result = BodyTotals;

  const Motion* motions;
  const Field* fields;
  const ExternalPull<Real>* pulls;  ///< null without a potential
  const double* masses;
  const std::uint32_t* userIndices;  ///< if null, the order is kept
  BodyUnits units;
  Vec3d centreVelocity;
  Vec3<Real>* positions;
  Vec3<Real>* velocities;
  Vec3<Real>* accelerations;
  Real* potentials;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t body) const {
    const Vec3d position = units.userPosition(motions[body].position);
    const Vec3d velocity = units.speed * motions[body].velocity;
    const Vec3d acceleration = (units.speed / units.time()) * fields[body].acceleration.template as<double>();
    const double external = pulls != nullptr ? units.speed * units.speed * pulls[body].potential : 0;
    const double mutual = units.speed * units.speed * fields[body].potential;
    const double potential = pulls != nullptr ? mutual + external : mutual;
    const std::int64_t index = userIndices != nullptr ? userIndices[body] : body;
    positions[index] = position.as<Real>();
    velocities[index] = velocity.as<Real>();
    accelerations[index] = acceleration.as<Real>();
    potentials[index] = Real(potential);

    const double mass = units.mass * masses[body];
    const Vec3d aboutCentre = velocity - units.speed * centreVelocity;
    return {mass * dot(velocity, velocity) / 2,
            mass * (mutual / 2 + external),
            mass * velocity,
            mass * cross(position, velocity),
            mass * dot(aboutCentre, aboutCentre) / 2,
            larger(larger(largestMagnitude(position), largestMagnitude(velocity)),
                   larger(largestMagnitude(acceleration), std::fabs(potential)))};
  }
};

}  // namespace kinema
