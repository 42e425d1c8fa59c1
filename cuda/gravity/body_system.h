// What stays the same through a run of bodies, and what changes. Both are in the solver's units.
#pragma once

#include "gravity/external/potential_watch.h"
#include "gravity/forces/force_centre.h"
#include "gravity/nbody_settings.h"
#include "gravity/ranks/body_owners.h"

namespace kinema {

struct MergerRecord;

/// This rank's bodies. The buffers are on the device. With individual steps, each body is where it last moved
/// to.
struct BodyState {
  double elapsed = 0;  ///< in the user's units, as are the other times here
  LocalBodies local;
  Buffer motions;
  Buffer fields;  ///< none before the first sum
  Buffer drifts;  ///< see BodyWatch
  ForceCentre centre{};
  double nextStep = 0;
  double lastPaceCheck = 0;
  std::int64_t inaccurateBody = -1;  ///< see BodyOutput
  Buffer attractors;                 ///< see BodyWatch, as for the next
  Buffer attractorHistory;

  /// With individual steps: their lengths as floats, the time, and the shortest step. These are in the
  /// clock's units.
  Buffer steps;
  double clock = 0;
  double nextTick = 0;
  bool isSynchronised = true;

  /// With a potential: an OrbitEnergy for each body, and the work that it has done by changing.
  Buffer energies;
  double work = 0;
  InnerEnergy inner;
  double innerElapsed = 0;  ///< when that was last followed

  std::shared_ptr<const MergerRecord>
      mergers;  ///< null unless bodies may merge; an ordinal is then an index in `local`
  double energyLost = 0;
};

struct BodySystem {
  /// Collective.
  BodySystem(Ranks& ranks, const Bodies& own, const NBodySettings& chosen);

  Motion toSolverUnits(const Motion& motion) const {
    return {(1 / units.length) * (motion.position - units.origin), (1 / units.speed) * motion.velocity};
  }
  double solverTime(double elapsed) const { return (settings.backward ? -elapsed : elapsed) / units.time(); }

  Motion forceCentreOf(const BodyState& state) const {
    return state.centre.roundedAt(solverTime(state.elapsed));
  }
  BodySnapshot snapshotOf(const BodyState& state) const;
  /// The t of a potential.
  double timeOf(const BodyState& state) const {
    return settings.startTime + (settings.backward ? -state.elapsed : state.elapsed);
  }
  /// Collective.
  std::int64_t userIndexOf(const BodyState& state, std::int64_t ordinal) const;

  /// Bodies that feel no force have no use for steps of their own.
  bool hasOwnSteps() const {
    return settings.stepping == BodyStepping::Individual && (owners.sourceTotal() > 0 || settings.potential);
  }
  BodyStepRule stepRule() const {
    return {settings.integrator, owners.sourceTotal(), settings.timeStep, settings.accuracy};
  }
  /// These two are in the user's units, and the last is on the clock.
  double clockUnit() const { return settings.timeStep > 0 ? settings.timeStep : units.time(); }
  double longestForMergers() const;
  double longestOwnStep() const;

  const NBodySettings settings;
  const BodyUnits units;
  const double gravity;
  const double softening;  ///< the least, if each body has its own
  const double totalMass;
  const Motion massCentre;  ///< at the start
  const BodyOwners owners;
};

}  // namespace kinema
