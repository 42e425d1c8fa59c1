// Making a BodyOutput, and judging its totals.
#pragma once

#include <algorithm>
#include <limits>

#include "core/error.h"
#include "gravity/body_encounter.h"
#include "gravity/nbody.h"

namespace kinema {

template <class Real>
void allocateFrame(Device& device, std::int64_t count, BodyOutput& result) {
  result.device = &device;
  for (Buffer* vectors : {&result.positions, &result.velocities, &result.accelerations})
    *vectors = device.allocate<Vec3<Real>>(count);
  result.potentials = device.allocate<Real>(count);
}

/// Allocates the buffers of `result`, and returns what writes them, which still needs its inputs.
template <class Field>
ExportBodies<Field> allocateOutput(Device& device, const BodySystem& system, std::int64_t count,
                                   BodyOutput& result) {
  using Real = typename Field::Real;
  allocateFrame<Real>(device, count, result);
  ExportBodies<Field> write{};
  write.units = system.units;
  write.centreVelocity = system.massCentre.velocity;
  write.positions = result.positions.as<Vec3<Real>>();
  write.velocities = result.velocities.as<Vec3<Real>>();
  write.accelerations = result.accelerations.as<Vec3<Real>>();
  write.potentials = result.potentials.as<Real>();
  return write;
}

inline void checkOutputRange(const BodyTotals& totals, const NBodySettings& settings) {
  const double most =
      settings.usesDouble ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  if (totals.largestOutput <= most) return;
  throw Error("A position, velocity, acceleration or potential is ", totals.largestOutput,
              ", more than the precision can hold. Use other units", orUseDouble(settings), ".");
}

/// Relative to the first total, unless its two parts all but cancel.
inline double relativeEnergyChange(double change, double kinetic, double potential) {
  const double parts = kinetic + std::abs(potential);
  const double total = std::abs(kinetic + potential);
  const double scale = total > 0.01 * parts ? total : parts;
  return scale > 0 ? std::abs(change) / scale : 0;
}

/// Sets relativeEnergyError and energyIsLost. The energy should have risen by `gain`.
inline void judgeEnergy(const BodyTotals& first, BodyOutput& result, double gain = 0) {
  constexpr double mostEnergyError = 0.01;
  const auto errorOf = [&](double BodyTotals::*kinetic) {
    const BodyTotals& now = result.totals;
    const double change = (now.*kinetic - first.*kinetic) + (now.potentialEnergy - first.potentialEnergy);
    return relativeEnergyChange(change - gain, first.*kinetic, first.potentialEnergy);
  };
  result.relativeEnergyError = errorOf(&BodyTotals::kineticEnergy);
  // Also judged in the centre of mass's frame, since a fast drift of the whole system would hide any error.
  result.energyIsLost =
      std::max(result.relativeEnergyError, errorOf(&BodyTotals::kineticEnergyAboutCentre)) > mostEnergyError;
}

inline double virialRatioOf(const BodyTotals& totals) {
  return totals.potentialEnergy < 0 ? -2 * totals.kineticEnergyAboutCentre / totals.potentialEnergy : 0;
}

}  // namespace kinema
