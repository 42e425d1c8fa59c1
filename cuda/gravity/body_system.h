// What stays the same through a run of bodies, and what changes. Both are in the solver's units.
#pragma once

#include "gravity/forces/force_centre.h"
#include "gravity/nbody_settings.h"
#include "gravity/ranks/body_owners.h"

namespace kinema {

/// This rank's bodies at one time. The buffers are on the device.
struct BodyState {
  double elapsed = 0;  ///< in the user's units, as are the other times here
  LocalBodies local;
  Buffer motions;
  Buffer fields;  ///< none before the first sum
  Buffer drifts;  ///< see BodyWatch
  ForceCentre centre{};
  double nextStep = 0;
  double lastPaceCheck = 0;
  std::int64_t inaccurateBody = -1;  ///< an ordinal; see BodyOutput
};

struct BodySystem {
  /// Collective.
  BodySystem(Ranks& ranks, const Bodies& own, const NBodySettings& chosen)
      : settings(chosen),
        units(naturalUnits(ranks, own, settings.gravity, settings.softening)),
        gravity(settings.gravity * units.mass / (units.length * units.speed * units.speed)),
        softening(settings.softening / units.length),
        totalMass(totalMassOf(ranks, own) / units.mass),
        massCentre(toSolverUnits(centreOfMass(ranks, own))),
        owners(ranks, own, gravity > 0) {}

  Motion toSolverUnits(const Motion& motion) const {
    return {(1 / units.length) * (motion.position - units.origin), (1 / units.speed) * motion.velocity};
  }
  double solverTime(double elapsed) const { return (settings.backward ? -elapsed : elapsed) / units.time(); }

  Motion forceCentreOf(const BodyState& state) const {
    return state.centre.roundedAt(solverTime(state.elapsed));
  }
  BodySnapshot snapshotOf(const BodyState& state) const {
    return {state.local, state.motions.as<Motion>(), owners.sourceTotal(), owners.total()};
  }

  const NBodySettings settings;
  const BodyUnits units;
  const double gravity;
  const double softening;
  const double totalMass;
  const Motion massCentre;  ///< at the start
  const BodyOwners owners;
};

}  // namespace kinema
