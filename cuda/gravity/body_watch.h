#pragma once

#include <vector>

#include "core/context.h"
#include "gravity/body_orbits.h"
#include "gravity/local_bodies.h"
#include "gravity/ranks/body_owners.h"

namespace kinema {

/// Watches each orbit among point masses. The total energy is blind to that of a light body, and the field
/// at a moon does not show how quick its orbit is.
class BodyWatch {
public:
  struct Physics {
    double massUnit;  ///< the solver's, in the user's; the rest are in the solver's units
    double gravity;
    double softening;
    bool usesJerk;
  };

  /// Collective.
  BodyWatch(Context& context, const Bodies& own, const BodyOwners& owners, const Physics& physics);

  /// False for a crowd, whose errors are everyone's and show in the total energy.
  bool isOn() const { return count_ > 0; }

  /// Collective, but the report is of this share alone. `drifts`, a float a body or none at the start, is
  /// replaced by that after the step.
  OrbitReport follow(const LocalBodies& local, const Motion* starts, const Motion* ends, double length,
                     Buffer& drifts) const;

private:
  Buffer stepsOfAttractors(const LocalBodies& local, OrbitStep step) const;

  Context& context_;
  Physics physics_;
  double lightMass_ = 0;
  int count_ = 0;
  Buffer attractors_;
};

}  // namespace kinema
