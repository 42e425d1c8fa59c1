#pragma once

#include <cstdint>
#include <memory>

#include "core/context.h"
#include "core/devices/device_choice.h"
#include "gravity/bodies.h"
#include "gravity/forces/force_error.h"
#include "gravity/nbody_settings.h"
#include "time/simulation.h"

namespace kinema {

/// A state in the user's units and order. The buffers hold this rank's own bodies, in the working precision.
struct BodyOutput {
  Device* device = nullptr;  ///< where the buffers are
  Buffer positions;
  Buffer velocities;
  Buffer accelerations;
  Buffer potentials;
  BodyTotals totals{};
  double relativeEnergyError = 0;
  /// Whether the energy, in the user's frame or in the centre of mass's, is off by more than 1%.
  bool energyIsLost = false;
  /// Among point masses, the first light body whose orbit the steps have given an energy 0.1% off, or -1.
  std::int64_t inaccurateBody = -1;
  /// Whether floats are too coarse for the distances between some bodies, now or at the start.
  bool forcesAreBlurred = false;
};

/// Bodies that move under each other's gravity. Those with no mass are pulled, and pull nothing.
///
/// Each of the context's ranks gives its own bodies and gets those back, and in between moves an even share
/// of all. Every method that takes or makes a state is collective.
class NBody : public Simulation {
public:
  static MemoryNeed memoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings);
  /// For one of `ranks` ranks, which gives `ownCount` of the `total` bodies.
  static MemoryNeed memoryNeed(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                               const NBodySettings& settings);
  static std::unique_ptr<NBody> create(Context& context, const Bodies& bodies, const NBodySettings& settings);

  /// Says how long the run is. Throws Error if that takes too many steps, now or once they have shrunk.
  virtual void planFor(double elapsed) = 0;

  virtual BodyOutput output(const State& state) = 0;

  /// Twice the kinetic energy about the centre of mass over the size of the potential energy, at the start.
  /// It is near 1 for bodies in orbit, and 0 if nothing pulls.
  virtual double virialRatio() = 0;

  virtual bool usesTree() const = 0;
  /// How far the state's accelerations are from Direct's, which costs a fraction of a tree's step.
  virtual ForceError forceError(const State& state) = 0;
};

}  // namespace kinema
