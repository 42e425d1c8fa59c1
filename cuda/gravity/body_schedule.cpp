#include "gravity/body_schedule.h"

#include <algorithm>

#include "gravity/body_encounter.h"

namespace kinema {
namespace {

/// As a fraction of the elapsed time. A shorter step would be lost to rounding when added to it.
constexpr double shortestStep = 1e-14;

/// A step is cut at each contact, which costs a force sum. So in a crowd it is cut no finer than this
/// share, and the pairs that touch in between merge together.
double finestCut(std::int64_t count) {
  return count <= 256 ? 0 : std::min(1.0, std::pow(double(count) / 8192, 2));
}

/// Drops the contacts that come after this time.
template <class TimeOf>
void keepContactsUpTo(double time, const TimeOf& timeOf, std::vector<Contact>& contacts) {
  contacts.erase(std::partition_point(contacts.begin() + 1, contacts.end(),
                                      [&](const Contact& contact) { return timeOf(contact) <= time; }),
                 contacts.end());
}

/// Where to cut an individual step that would end at `end`: just after its first contact, at a time at which
/// new steps can begin. `toClock` is the solver's unit of time on the clock.
double cutOnClock(const BodyState& state, double end, double toClock, std::vector<Contact>& contacts) {
  const double share = std::max(0x1p-12, finestCut(state.local.count));
  const double grain = std::exp2(std::logb(std::max(share * state.nextTick, 0x1p-40 * end)));
  const auto timeOf = [&](const Contact& contact) { return end - contact.beforeEnd * toClock; };
  const double cut = std::min(end, grain * std::max(std::ceil(timeOf(contacts.front()) / grain),
                                                    std::floor(state.clock / grain) + 1));
  keepContactsUpTo(cut, timeOf, contacts);
  return cut;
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
    if (!contacts.empty()) keepContactsUpTo(cut + 1e-9 * length, timeOf, contacts);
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
  const auto stepTo = [&](double end) {
    BodyStep<Field> step = stepper_.stepOf(state, 0);
    step.sharedLength = (end - state.clock) * step.clockUnit;
    return step;
  };
  do {
    double end = std::min(clock, state.clock + state.nextTick);
    DueBodies active = movesAll && end == clock ? allOf(state.local)
                                                : findDueBodies(context_, state.local, state.steps, end);
    std::vector<Contact> contacts;
    if (state.mergers) contacts = findContacts(context_, system_, state, stepTo(end), active);
    if (!contacts.empty()) {
      end = cutOnClock(state, end, system_.units.time() / system_.clockUnit(), contacts);
      active = allOf(state.local);
    }
    const BodyStep<Field> step = stepTo(end);
    state.clock = end;
    state.elapsed = end * system_.clockUnit();
    QuickestBody quickest = stepper_.take(state, step, active, mayOverwrite);
    if (!contacts.empty()) quickest = merge(state, contacts);
    // A frame's time is no multiple of any step.
    if (!movesAll || end < clock || !isFinite(quickest.rate)) chooseNext(state, quickest, state);
  } while (state.clock < clock);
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
