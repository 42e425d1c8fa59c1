#pragma once

#include "core/algorithms/for_each.h"
#include "gravity/body_watch.h"
#include "gravity/forces/body_forces.h"
#include "gravity/ranks/body_distribution.h"

namespace kinema {

/// The integrator: it predicts, sums the forces, and corrects. BodyStepRule chooses the length of a step.
template <class Field>
class BodyStepper {
public:
  /// Collective.
  BodyStepper(Context& context, const BodySystem& system, const BodyForces<Field>& forces, const Bodies& own)
      : context_(context), system_(system), forces_(forces), watch_(context, own, system) {}

  bool watchesOrbits() const { return watch_.isOn(); }

  /// Collective. Advances the state by `length`, and returns the body that limits the next step.
  QuickestBody step(BodyState& state, double length) const {
    // The limit on the relative energy error of one light body's orbit. It is stricter than the limit on the
    // total energy, since no output shows this error.
    constexpr double mostOrbitError = 0.001;
    const LocalBodies& local = state.local;
    const Buffer startMotions = state.motions;
    const Buffer startFields = state.fields;
    const BodyStep<Field> step{startMotions.as<Motion>(), startFields.as<Field>(),
                               system_.solverTime(length)};
    state.elapsed += length;
    state.fields = context_.device().template allocate<Field>(local.count);
    forces_.sum(local, predict(step, state), state.fields);

    // Allocated after the force sum, so that a tree and the new motions are never in memory together.
    state.motions = context_.device().template allocate<Motion>(local.count);
    auto* ends = state.motions.as<Motion>();
    const CorrectBodies<Field> correct{step,
                                       state.fields.as<Field>(),
                                       system_.massCentre.velocity,
                                       system_.gravity * system_.totalMass,
                                       ends,
                                       local.ordinals.as<std::uint32_t>()};
    QuickestBody quickest = mergeOverRanks(context_.ranks(), reduceItems(context_, local.count, correct));
    if (watch_.isOn() && isFinite(quickest.rate)) {
      const OrbitReport orbits = mergeOverRanks(
          context_.ranks(), watch_.follow(local, step.motions, ends, step.length, state.drifts));
      quickest.merge(orbits.quickest);
      if (orbits.worst.rate > mostOrbitError && state.inaccurateBody < 0)
        state.inaccurateBody = orbits.worst.body;
    }
    return quickest;
  }

  /// The state's bodies, as the force sums read them.
  Buffer bodiesOf(const BodyState& state) const {
    return predict({state.motions.as<Motion>(), nullptr, 0}, state);
  }

private:
  /// `end` gives the time and the force centre.
  Buffer predict(const BodyStep<Field>& step, const BodyState& end) const {
    using Body = typename Field::Body;
    Buffer bodies = context_.device().template allocate<Body>(end.local.count);
    forEachItem(context_, end.local.count,
                PredictBodies<Field>{step, end.local.masses.as<double>(), system_.gravity,
                                     system_.forceCentreOf(end), bodies.as<Body>()});
    return bodies;
  }

  Context& context_;
  const BodySystem& system_;
  const BodyForces<Field>& forces_;
  const BodyWatch watch_;
};

}  // namespace kinema
