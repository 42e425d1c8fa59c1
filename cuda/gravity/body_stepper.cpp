#include "gravity/body_stepper.h"

#include "core/algorithms/for_each.h"
#include "gravity/blocks/block_steps.h"
#include "gravity/frame_totals.h"
#include "gravity/mergers/mergers.h"
#include "gravity/ranks/body_distribution.h"

namespace kinema {

template <class Field>
inline constexpr bool usesBestSimd<PredictBodies<Field>> = true;

template <class Field>
BodyStepper<Field>::BodyStepper(Context& context, const BodySystem& system, const BodyForces<Field>& forces,
                                const Bodies& own)
    : context_(context), system_(system), forces_(forces), watch_(context, own, system) {
  if (system.settings.potential) external_.emplace(context, system.settings, system.units);
  if (context.ranks().isAlone() && !system.settings.merges)
    userIndices_ = context.device().upload(system.owners.ownOrder());
}

template <class Field>
BodyStep<Field> BodyStepper<Field>::stepOf(const BodyState& state, double length) const {
  return {state.motions.as<Motion>(),
          state.fields.as<Field>(),
          system_.solverTime(length),
          state.steps.as<float>(),
          state.clock,
          system_.solverTime(system_.clockUnit())};
}

// `end` gives the time and the force centre.
template <class Field>
PackedBodies BodyStepper<Field>::predict(const BodyStep<Field>& step, const BodyState& end,
                                         const DueBodies& active) const {
  using Body = typename Field::Body;
  Device& device = context_.device();
  const LocalBodies& local = end.local;
  PackedBodies packed{device.allocate<Body>(local.count),
                      local.softenings ? device.allocate<Real>(local.count) : Buffer()};
  forEachItem(context_, active.sourceCount + active.tracers,
              PredictBodies<Field>{step, active.order, local.masses.as<double>(),
                                   local.softenings.as<double>(), system_.gravity, system_.forceCentreOf(end),
                                   packed.bodies.as<Body>(), packed.softenings.as<Real>()});
  return packed;
}

template <class Field>
PackedBodies BodyStepper<Field>::bodiesOf(const BodyState& state) const {
  return predict({state.motions.as<Motion>(), nullptr, 0}, state, allOf(state.local));
}

template <class Field>
Buffer BodyStepper<Field>::mutualFieldsOf(const BodyState& state) const {
  return external_ ? forces_.sum(state.local, bodiesOf(state), allOf(state.local)) : state.fields;
}

template <class Field>
Buffer BodyStepper<Field>::externalPullsAt(const BodyState& state, const Buffer& motions) const {
  const auto count = std::int64_t(motions.bytes() / sizeof(Motion));
  return external_ && count > 0 ? external_->pullsAt(motions.as<Motion>(), count, system_.timeOf(state))
                                : Buffer();
}

template <class Field>
QuickestBody BodyStepper<Field>::take(BodyState& state, const BodyStep<Field>& step, const DueBodies& active,
                                      bool& mayOverwrite) const {
  // The limit on the relative energy error of one light body's orbit. It is stricter than the limit on the
  // total energy, since no output shows this error.
  constexpr double mostOrbitError = 0.001;
  Device& device = context_.device();
  Ends ends{
      {},
      forces_.sum(state.local, predict(step, state, forces_.needsAll(active) ? allOf(state.local) : active),
                  active)};
  // Allocated after the force sum, so that a tree and the new motions are never in memory together.
  ends.motions = device.allocate<Motion>(active.count());
  if (system_.hasOwnSteps()) ends.rates = device.allocate<float>(active.count());
  QuickestBody quickest = correct(state, step, active, ends);
  if (watch_.isOn() && isFinite(quickest.rate)) {
    ends.drifts = device.allocate<float>(active.count());
    const OrbitReport orbits = mergeOverRanks(
        context_.ranks(),
        watch_.follow(state, step, active, ends.motions, ends.drifts, ends.rates, mayOverwrite));
    quickest.merge(orbits.quickest);
    if (orbits.worst.rate > mostOrbitError && state.inaccurateBody < 0)
      state.inaccurateBody = system_.userIndexOf(state, orbits.worst.body);
  }
  if (ends.rates && isFinite(quickest.rate)) {
    if (active.sourceCount <= fewBodies)
      forEachItem(context_, 1, ShareQuickestRate{active.sources, ends.rates.template as<float>()});
    const double longest = std::min(longestStepAt(state.clock), system_.longestOwnStep());
    // Bodies that share a rate tie, so the body found above is the one to name in an error.
    quickest.rate = reduceItems(context_, active.count(),
                                ChooseSteps{active, step.steps, longest,
                                            system_.stepRule().ownStepTimesRate() / std::abs(step.clockUnit),
                                            Field::hasJerk ? 1 : 1.4, ends.rates.template as<float>()})
                        .rate;
  }
  keep(state, active, ends, mayOverwrite);
  mayOverwrite = true;
  return quickest;
}

template <class Field>
QuickestBody BodyStepper<Field>::correct(BodyState& state, const BodyStep<Field>& step,
                                         const DueBodies& active, Ends& ends) const {
  const LocalBodies& local = state.local;
  if (external_) {
    forEachItem(context_, active.count(),
                PredictMotions<Field>{step, active, ends.motions.template as<Motion>()});
    ends.energies = context_.device().template allocate<OrbitEnergy>(active.count());
  }
  const Buffer pulls = externalPullsAt(state, ends.motions);
  CorrectBodies<Field> operation{step, active};
  operation.endFields = ends.fields.template as<Field>();
  // In a potential, the bodies' centre does not keep its first velocity.
  operation.centreVelocity = external_ ? state.centre.median.velocity : system_.massCentre.velocity;
  operation.totalMass = system_.gravity * system_.totalMass;
  operation.ordinals = local.ordinals.as<std::uint32_t>();
  operation.pulls = pulls.as<ExternalPull<Real>>();
  operation.masses = local.masses.as<double>();
  operation.startEnergies = state.energies.as<OrbitEnergy>();
  operation.endEnergies = ends.energies.template as<OrbitEnergy>();
  operation.ends = ends.motions.template as<Motion>();
  operation.rates = ends.rates.template as<float>();
  const StepSums sums = mergeOverRanks(context_.ranks(), reduceItems(context_, active.count(), operation));
  if (sums.singular.rate > 0 && isFinite(largestMagnitude(sums.singularPlace))) {
    throw potentialIsNotFinite(system_.userIndexOf(state, sums.singular.body),
                               system_.units.userPosition(sums.singularPlace), system_.timeOf(state));
  }
  state.work += system_.units.mass * system_.units.speed * system_.units.speed * sums.work;
  constexpr double mostErrorInPotential = 0.01;
  if (sums.worst.rate > mostErrorInPotential && state.inaccurateBody < 0)
    state.inaccurateBody = system_.userIndexOf(state, sums.worst.body);
  if (external_ && active.order == nullptr && system_.owners.sourceTotal() > 1)
    followInnerEnergy(state, ends, pulls, step.fields == nullptr);
  return sums.quickest;
}

template <class Field>
void BodyStepper<Field>::followInnerEnergy(BodyState& state, const Ends& ends, const Buffer& pulls,
                                           bool mayJump) const {
  const SumInner<Field> sum{ends.motions.template as<Motion>(), ends.fields.template as<Field>(),
                            pulls.as<ExternalPull<Real>>(), state.local.masses.as<double>()};
  const double last = std::exchange(state.innerElapsed, state.elapsed);
  state.inner.follow(mergeOverRanks(context_.ranks(), reduceItems(context_, state.local.count, sum)),
                     system_.totalMass, system_.solverTime(state.elapsed - last), mayJump);
}

template <class Field>
void BodyStepper<Field>::keep(BodyState& state, const DueBodies& active, const Ends& ends,
                              bool mayOverwrite) const {
  const auto update = [&](Buffer& all, const Buffer& own, auto value) {
    using Value = decltype(value);
    if (active.order == nullptr) return void(all = own);
    if (all && !mayOverwrite) all = context_.device().duplicate(all);
    if (own)
      forEachItem(context_, active.count(), ScatterActive<Value>{active, own.as<Value>(), all.as<Value>()});
  };
  update(state.motions, ends.motions, Motion{});
  update(state.fields, ends.fields, Field{});
  update(state.energies, ends.energies, OrbitEnergy{});
  update(state.drifts, ends.drifts, 0.F);
  update(state.steps, ends.rates, 0.F);
  state.isSynchronised = active.order == nullptr;
}

template <class Field>
BodyOutput BodyStepper<Field>::exported(const BodyState& state) const {
  const LocalBodies& local = state.local;
  const Buffer pulls = externalPullsAt(state, state.motions);
  BodyOutput result;
  ExportBodies<Field> write = allocateOutput<Field>(
      context_.device(), system_, state.mergers ? system_.owners.total() : local.count, result);
  write.motions = state.motions.as<Motion>();
  write.fields = state.fields.as<Field>();
  write.pulls = pulls.as<ExternalPull<Real>>();
  write.masses = local.masses.as<double>();
  write.userIndices =
      (state.mergers ? state.mergers->userIndicesOnDevice : userIndices_).template as<std::uint32_t>();
  result.totals = mergeOverRanks(context_.ranks(), reduceItems(context_, local.count, write));
  // A potential has a frame of reference of its own.
  if (external_) result.totals.kineticEnergyAboutCentre = result.totals.kineticEnergy;
  checkOutputRange(result.totals, system_.settings);
  return result;
}

#define KINEMA_INSTANTIATE(Field) template class BodyStepper<Field>;
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema
