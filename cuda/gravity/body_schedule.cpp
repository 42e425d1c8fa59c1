#include "gravity/body_schedule.h"

#include <algorithm>

#include "gravity/body_encounter.h"

namespace kinema {
namespace {

/// As a fraction of the elapsed time. A shorter step would be lost to rounding when added to it.
constexpr double shortestStep = 1e-14;

/// A shared step is cut at each contact, which costs a force sum. So in a crowd it is cut no finer than this
/// share, and the pairs that touch in between merge together.
double finestCut(std::int64_t count) {
  return count <= 256 ? 0 : std::min(1.0, std::pow(double(count) / 8192, 2));
}

}  // namespace

template <class Field>
BodySchedule<Field>::BodySchedule(Context& context, const BodySystem& system,
                                  const BodyStepper<Field>& stepper)
    : context_(context), system_(system), stepper_(stepper) {}

template <class Field>
void BodySchedule<Field>::recentre(BodyState& state) const {
  state.centre = findForceCentre(context_, system_.snapshotOf(state), system_.solverTime(state.elapsed),
                                 system_.massCentre.velocity);
}

template <class Field>
void BodySchedule<Field>::start(BodyState& state) const {
  while (state.mergers) {
    const std::vector<Contact> contacts =
        findContacts(context_, system_, state, stepper_.stepOf(state, 0), allOf(state.local));
    if (contacts.empty()) break;
    mergeBodies(context_, contacts, state);
    state.attractors = stepper_.watch().attractorsOf(state.local);
  }
  const BodyState before = state;
  chooseNext(state, moveAll(state, 0), before);
}

template <class Field>
double BodySchedule<Field>::stepEnd(const BodyState& state) const {
  return system_.hasOwnSteps() ? (state.clock + state.nextTick) * system_.clockUnit()
                               : state.elapsed + state.nextStep;
}

template <class Field>
void BodySchedule<Field>::advance(BodyState& state, bool& mayOverwrite) const {
  system_.hasOwnSteps() ? takeIndividual(state, state.clock + state.nextTick, false, mayOverwrite)
                        : takeShared(state, state.nextStep);
}

template <class Field>
void BodySchedule<Field>::synchronise(BodyState& state, double elapsed) const {
  if (!system_.hasOwnSteps()) return takeShared(state, elapsed - state.elapsed);
  bool mayOverwrite = false;
  takeIndividual(state, std::max(state.clock, elapsed / system_.clockUnit()), true, mayOverwrite);
  state.elapsed = elapsed;
}

template <class Field>
QuickestBody BodySchedule<Field>::moveAll(BodyState& state, double length) const {
  const BodyStep<Field> step = stepper_.stepOf(state, length);
  state.elapsed += length;
  bool mayOverwrite = false;
  return stepper_.take(state, step, allOf(state.local), mayOverwrite);
}

template <class Field>
void BodySchedule<Field>::takeShared(BodyState& state, double length) const {
  const BodyState before = state;
  QuickestBody quickest{};
  double left = length;
  do {
    std::vector<Contact> contacts;
    if (state.mergers)
      contacts = findContacts(context_, system_, state, stepper_.stepOf(state, left), allOf(state.local));
    const auto timeOf = [&](const Contact& contact) {
      return left - contact.beforeEnd * system_.units.time();
    };
    const double cut = contacts.empty()
                           ? left
                           : std::clamp(timeOf(contacts.front()),
                                        std::min(left, length * finestCut(state.local.count)), left);
    contacts.erase(
        std::partition_point(contacts.begin(), contacts.end(),
                             [&](const Contact& contact) { return timeOf(contact) <= cut + 1e-9 * length; }),
        contacts.end());
    quickest = moveAll(state, cut);
    if (!contacts.empty()) quickest = merge(state, contacts);
    left -= cut;
  } while (left > 0 && isFinite(quickest.rate));
  state.elapsed = before.elapsed + length;
  chooseNext(state, quickest, before);
}

// A merger changes the pull on every body, so all are brought to that time, and begin their steps afresh.
template <class Field>
void BodySchedule<Field>::takeIndividual(BodyState& state, double clock, bool movesAll,
                                         bool& mayOverwrite) const {
  BodyStep<Field> step = stepper_.stepOf(state, 0);
  step.sharedLength = (clock - state.clock) * step.clockUnit;
  DueBodies active = movesAll ? allOf(state.local) : findDueBodies(context_, state.local, state.steps, clock);
  std::vector<Contact> contacts;
  if (state.mergers) contacts = findContacts(context_, system_, state, step, active);
  if (!contacts.empty()) active = allOf(state.local);
  state.clock = clock;
  state.elapsed = clock * system_.clockUnit();
  QuickestBody quickest = stepper_.take(state, step, active, mayOverwrite);
  if (!contacts.empty()) quickest = merge(state, contacts);
  // A frame's time is no multiple of any step.
  if (!movesAll || !isFinite(quickest.rate)) chooseNext(state, quickest, state);
}

template <class Field>
QuickestBody BodySchedule<Field>::merge(BodyState& state, const std::vector<Contact>& contacts) const {
  const auto energy = [&] {
    const BodyTotals totals = stepper_.exported(state).totals;
    return totals.kineticEnergy + totals.potentialEnergy;
  };
  const double before = energy();
  mergeBodies(context_, contacts, state);
  state.attractors = stepper_.watch().attractorsOf(state.local);
  const QuickestBody quickest = moveAll(state, 0);
  state.energyLost += before - energy();
  return quickest;
}

template <class Field>
void BodySchedule<Field>::chooseNext(BodyState& state, const QuickestBody& quickest,
                                     const BodyState& before) const {
  if (system_.hasOwnSteps()) {
    state.nextTick = 1 / quickest.rate;
    state.nextStep = state.nextTick * system_.clockUnit();
  } else {
    state.nextStep = std::min(system_.stepRule().next(before.nextStep, quickest.rate / system_.units.time()),
                              system_.longestForMergers());
  }
  if (state.nextStep > shortestStep * state.elapsed) return;
  throw explainBreakdown(context_, system_, before.local.count == state.local.count ? before : state,
                         quickest.body);
}

#define KINEMA_INSTANTIATE(Field) template class BodySchedule<Field>;
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema
