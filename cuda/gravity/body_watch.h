#pragma once

#include <vector>

#include "core/context.h"
#include "gravity/body_orbits.h"
#include "gravity/body_system.h"

namespace kinema {

/// Monitors each orbit in a system of point masses. The total energy does not show the error of a light
/// body's orbit, and the field at a moon does not show how quick its orbit is.
class BodyWatch {
public:
  /// Collective.
  BodyWatch(Context& context, const Bodies& own, const BodySystem& system);

  /// False for a smooth distribution of many bodies, whose errors affect them all and show in the total
  /// energy.
  bool isOn() const { return count_ > 0; }

  /// Collective, but the report covers only the local bodies. `drifts` holds each body's accumulated energy
  /// error as a float, or is empty at the start; it is replaced by the errors after the step.
  OrbitReport follow(const LocalBodies& local, const Motion* starts, const Motion* ends, double length,
                     Buffer& drifts) const;

private:
  Buffer stepsOfAttractors(const LocalBodies& local, OrbitStep step) const;

  Context& context_;
  const BodySystem& system_;
  double lightMass_ = 0;
  int count_ = 0;
  Buffer attractors_;
};

}  // namespace kinema
