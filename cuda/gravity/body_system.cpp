#include "gravity/body_system.h"

#include <algorithm>

#include "gravity/blocks/block_steps.h"
#include "gravity/external/external_field.h"
#include "gravity/mergers/mergers.h"

namespace kinema {

BodySystem::BodySystem(Ranks& ranks, const Bodies& own, const NBodySettings& chosen)
    : settings(chosen),
      units(suitedToPotential(
          naturalUnits(ranks, own, settings.gravity, settings.hasSoftenings ? 0 : settings.softening), ranks,
          own, settings)),
      gravity(settings.gravity * units.mass / (units.length * units.speed * units.speed)),
      softening((settings.hasSoftenings ? *std::min_element(own.softenings.begin(), own.softenings.end())
                                        : settings.softening) /
                units.length),
      totalMass(totalMassOf(ranks, own) / units.mass),
      massCentre(toSolverUnits(centreOfMass(ranks, own))),
      owners(ranks, own, gravity > 0) {}

BodySnapshot BodySystem::snapshotOf(const BodyState& state) const {
  const LocalBodies& local = state.local;
  return {local, state.motions.as<Motion>(), state.mergers ? local.sourceCount : owners.sourceTotal(),
          state.mergers ? local.count : owners.total()};
}

std::int64_t BodySystem::userIndexOf(const BodyState& state, std::int64_t ordinal) const {
  return state.mergers ? state.mergers->userIndices[ordinal] : owners.userIndexOf(ordinal);
}

// Paths that are much longer than the spacing of a crowd would all overlap each other.
double BodySystem::longestForMergers() const {
  return settings.merges && owners.total() > fewBodies
             ? units.time() / (4 * std::cbrt(double(owners.total())))
             : infinity<double>;
}

double BodySystem::longestOwnStep() const {
  const double longest = settings.timeStep > 0 ? 1 : longestBlockStep;
  return settings.merges
             ? std::min(longest, std::exp2(std::floor(std::log2(longestForMergers() / clockUnit()))))
             : longest;
}

}  // namespace kinema
