#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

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
  /// The same in a potential, for the energy about the centre of mass less the work of the tide.
  bool innerEnergyIsLost = false;
  /// Among point masses, the first light body whose orbital energy has an error over 0.1%, or -1.
  std::int64_t inaccurateBody = -1;
  /// Whether floats are too coarse for the distances between some bodies, now or at the start.
  bool forcesAreBlurred = false;
  std::vector<std::string> warnings{};  ///< any others
  /// If bodies merge: for each, its mass, its radius, and the index of the body that it went into or -1.
  /// These are on the host.
  std::vector<double> masses{};
  std::vector<double> radii{};
  std::vector<std::int64_t> mergedInto{};
  double energyLostInMergers = 0;
};

/// Bodies that move under each other's gravity. Those with no mass are pulled, and pull nothing.
///
/// Each rank supplies its own bodies and gets the same ones back. In between it computes an even part of all
/// the bodies, its local bodies. Every method that takes or makes a state is collective.
class NBody : public Simulation {
public:
  static MemoryNeed memoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings);
  /// For one of `ranks` ranks, which supplies `ownCount` of the `total` bodies.
  static MemoryNeed memoryNeed(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                               const NBodySettings& settings);
  static std::unique_ptr<NBody> create(Context& context, const Bodies& bodies, const NBodySettings& settings);

  /// Why a run that has several ranks uses only the first, worded to follow "because"; empty if it uses all.
  static std::string whyOneRank(const NBodySettings& settings);

  /// Sets the length of the run. Error is thrown if the run would take too many steps: here, or later if the
  /// steps shrink.
  virtual void planFor(double elapsed) = 0;

  virtual BodyOutput output(const State& state) = 0;

  /// Twice the kinetic energy about the centre of mass over the size of the potential energy, at the start.
  /// It is near 1 for bodies in orbit, and 0 if nothing pulls.
  virtual double virialRatio() = 0;

  virtual bool usesTree() const = 0;
  /// How far the state's accelerations are from Direct's. Measuring this costs a fraction of a step with the
  /// tree.
  virtual ForceError forceError(const State& state) = 0;
};

}  // namespace kinema
