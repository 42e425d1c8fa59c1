#pragma once

#include <cstdint>

namespace kinema {

enum class BodyIntegrator { Leapfrog, Hermite, WisdomHolman };
enum class BodyStepping { Shared, Individual };

/// Chooses the step that all bodies share. A rate is the inverse of the time in which the surroundings
/// of the quickest body change.
struct BodyStepRule {
  BodyIntegrator integrator;
  std::int64_t sourceCount;  ///< the bodies that have mass
  double timeStep;           ///< the longest step allowed; 0 for automatic
  double accuracy;           ///< Hermite's step times the rate

  /// `previous` is 0 at the start. The result is infinite if nothing limits it, and 0 for an infinite rate.
  double next(double previous, double rate) const;

  /// The most that an individual step times its body's rate may be.
  double ownStepTimesRate() const;
};

}  // namespace kinema
