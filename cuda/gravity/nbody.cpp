#include "gravity/nbody.h"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <optional>

#include "core/error.h"
#include "core/transfers.h"
#include "gravity/body_encounter.h"
#include "gravity/body_stepper.h"

namespace kinema {
namespace {

/// Bodies that have left their rank's range of the Morton curve cost communication, but no accuracy.
constexpr std::int64_t stepsBetweenSplits = 4;
/// Few enough that the bodies cannot get far from a force centre that moves with them.
constexpr std::int64_t stepsBetweenCentres = 16;
/// The pace, which is the mean step, is measured over more steps than any one close encounter takes.
constexpr std::int64_t stepsBetweenPaceChecks = 32768;
/// As a fraction of the elapsed time. A shorter step would be lost to rounding when added to it.
constexpr double shortestStep = 1e-14;
constexpr double mostEnergyError = 0.01;
/// A comet's steps at pericentre are at most this many times shorter than its mean step.
constexpr double widestStepRange = 1e6;
/// With no more bodies than this, the first check of the pace comes within seconds.
constexpr std::int64_t bodiesInAQuickRun = 1024;

/// What an energy error is relative to: the total, unless its two parts all but cancel.
double energyScale(double kinetic, double potential) {
  const double parts = kinetic - potential;
  const double total = std::abs(kinetic + potential);
  return total > 0.01 * parts ? total : parts;
}

/// Joins the forces, the integrator and the step rule into a Simulation.
template <class Field>
class NBodyWith final : public NBody {
public:
  NBodyWith(Context& context, const Bodies& bodies, const NBodySettings& settings)
      : context_(context),
        system_(ranks(), bodies, settings),
        forces_(context, system_),
        stepper_(context, system_, forces_, bodies),
        rule_{settings.integrator, system_.owners.sourceTotal(), settings.timeStep, settings.accuracy} {
    context.poll();
    given_ = distributeEvenly(context, system_, bodies);
    if (ranks().isAlone()) userIndices_ = device().upload(system_.owners.ownOrder());
  }

  /// Only a rewind needs the first state again, so its buffers wait on the host.
  State initialState() override {
    if (!initial_) {
      recentre(given_);
      BodyState first =
          takeStep(splitsSpace() ? distributeBySpace<Field>(context_, system_, given_) : given_, 0, 0);
      firstTotals_ = exportState(first).totals;
      firstIsBlurred_ = isBlurred(first);
      firstOnHost_.clear();
      forEachChangingBuffer(
          first, [&](Buffer& buffer) { firstOnHost_.push_back(copyToHost(std::exchange(buffer, {}))); });
      initial_ = State{0, 0, 0, {}, first};
      given_ = {};
    }
    return *initial_;
  }

  void planFor(double elapsed) override {
    plannedElapsed_ = elapsed;
    const double step = stepEnd(initialState());
    // Point masses may start in a brief close encounter. If the steps stay short, the check of the pace will
    // catch that.
    const double longest = rule_.timeStep > 0 ? rule_.timeStep : infinity<double>;
    const bool canWait = stepper_.watchesOrbits() && system_.owners.total() <= bodiesInAQuickRun;
    if (canWait && elapsed / std::min(longest, widestStepRange * step) <= maxSteps) return;
    const double cause = elapsed / longest > maxSteps ? longest : step;
    checkStepCount(elapsed / cause, explainStep(cause));
  }

  double stepEnd(const State& state) override { return state.elapsed + detailsOf<BodyState>(state).nextStep; }

  State advance(const State& state, double) override {
    const double step = detailsOf<BodyState>(state).nextStep;
    const std::int64_t steps = state.steps + 1;
    BodyState next = takeStep(onDevice(state), state.steps, step);
    if (steps % stepsBetweenPaceChecks == 0) {
      const double pace = (next.elapsed - next.lastPaceCheck) / stepsBetweenPaceChecks;
      checkStepCount(double(steps) + (plannedElapsed_ - next.elapsed) / pace, explainStep(pace));
      next.lastPaceCheck = next.elapsed;
    }
    if (splitsSpace() && steps % stepsBetweenSplits == 0)
      next = distributeBySpace<Field>(context_, system_, std::move(next));
    return stateOf(std::move(next), steps, step);
  }

  State partialStep(const State& state, double elapsed) override {
    return stateOf(takeStep(onDevice(state), state.steps, elapsed - state.elapsed), state.steps + 1,
                   state.steps == 0 ? elapsed : state.lastStep);
  }

  BodyOutput output(const State& state) override {
    const BodyTotals& first = firstTotals_;
    const BodyState held = onDevice(state);
    BodyOutput result = exportState(held);
    if (!ranks().isAlone()) sendToOwners<Real>(context_, system_.owners, held.local, result);
    const BodyTotals& now = result.totals;
    const auto errorOf = [&](double BodyTotals::*kinetic) {
      const double scale = energyScale(first.*kinetic, first.potentialEnergy);
      const double change = (now.*kinetic - first.*kinetic) + (now.potentialEnergy - first.potentialEnergy);
      return scale > 0 ? std::abs(change) / scale : 0;
    };
    result.relativeEnergyError = errorOf(&BodyTotals::kineticEnergy);
    result.forcesAreBlurred = firstIsBlurred_ || (state.steps > 0 && isBlurred(held));
    // Also judged in the centre of mass's frame, since a fast drift of the whole system would hide any error.
    result.energyIsLost = std::max(result.relativeEnergyError,
                                   errorOf(&BodyTotals::kineticEnergyAboutCentre)) > mostEnergyError;
    if (held.inaccurateBody >= 0) result.inaccurateBody = system_.owners.userIndexOf(held.inaccurateBody);
    return result;
  }

  double virialRatio() override {
    initialState();
    const double potential = firstTotals_.potentialEnergy;
    return potential < 0 ? -2 * firstTotals_.kineticEnergyAboutCentre / potential : 0;
  }

  bool usesTree() const override { return forces_.usesTree(); }

  ForceError forceError(const State& state) override {
    if (!usesTree()) return {};
    const BodyState held = onDevice(state);
    return forces_.sampleError(held.local, stepper_.bodiesOf(held), held.fields);
  }

private:
  using Real = typename Field::Real;

  Device& device() const { return context_.device(); }
  Ranks& ranks() const { return context_.ranks(); }
  bool splitsSpace() const { return usesTree() && !ranks().isAlone(); }

  /// The buffers that differ from state to state.
  template <class Visit>
  void forEachChangingBuffer(BodyState& state, const Visit& visit) const {
    visit(state.motions);
    visit(state.fields);
    if (stepper_.watchesOrbits()) visit(state.drifts);
    if (ranks().isAlone()) return;
    visit(state.local.masses);
    visit(state.local.ordinals);
  }

  /// The State lists the buffers too, so that Timeline can count them.
  State stateOf(BodyState bodies, std::int64_t steps, double lastStep) const {
    State state{bodies.elapsed, steps, lastStep, {}};
    state.buffers.reserve(5);
    forEachChangingBuffer(bodies, [&](const Buffer& buffer) { state.buffers.push_back(buffer); });
    state.details = std::move(bodies);
    return state;
  }

  /// A plain vector, not a pooled buffer: a download from the GPU would keep pinned memory for the whole run.
  std::vector<char> copyToHost(const Buffer& buffer) const {
    const Buffer copy = readableOnHost(device(), buffer);
    return {copy.as<char>(), copy.as<char>() + copy.bytes()};
  }

  BodyState onDevice(const State& state) const {
    auto bodies = detailsOf<BodyState>(state);
    if (!state.buffers.empty()) return bodies;
    auto saved = firstOnHost_.begin();
    forEachChangingBuffer(bodies, [&](Buffer& buffer) { buffer = device().upload(*saved++); });
    return bodies;
  }

  void recentre(BodyState& state) const {
    state.centre = findForceCentre(context_, system_.snapshotOf(state), system_.solverTime(state.elapsed),
                                   system_.massCentre.velocity);
  }

  bool isBlurred(const BodyState& state) const {
    return !system_.settings.usesDouble &&
           singleLosesAccuracy(context_, system_.snapshotOf(state), system_.forceCentreOf(state).position,
                               system_.softening);
  }

  BodyState takeStep(const BodyState& from, std::int64_t stepsBefore, double length) const {
    BodyState to = from;
    if (stepsBefore > 0 && stepsBefore % stepsBetweenCentres == 0) recentre(to);
    const QuickestBody quickest = stepper_.step(to, length);
    to.nextStep = rule_.next(from.nextStep, quickest.rate / system_.units.time());
    if (!(to.nextStep > shortestStep * to.elapsed))
      throw explainBreakdown(context_, system_, from, quickest.body);
    return to;
  }

  /// On several ranks, in the order of the local bodies.
  BodyOutput exportState(const BodyState& state) const {
    const std::int64_t count = state.local.count;
    BodyOutput result;
    result.device = &device();
    for (Buffer* vectors : {&result.positions, &result.velocities, &result.accelerations}) {
      *vectors = device().template allocate<Vec3<Real>>(count);
    }
    result.potentials = device().template allocate<Real>(count);
    ExportBodies<Field> write{};
    write.motions = state.motions.as<Motion>();
    write.fields = state.fields.as<Field>();
    write.masses = state.local.masses.as<double>();
    write.userIndices = userIndices_.as<std::uint32_t>();
    write.units = system_.units;
    write.centreVelocity = system_.massCentre.velocity;
    write.positions = result.positions.as<Vec3<Real>>();
    write.velocities = result.velocities.as<Vec3<Real>>();
    write.accelerations = result.accelerations.as<Vec3<Real>>();
    write.potentials = result.potentials.as<Real>();
    result.totals = mergeOverRanks(ranks(), reduceItems(context_, count, write));
    if (result.totals.largestOutput > std::numeric_limits<Real>::max()) {
      throw Error("A position, velocity, acceleration or potential is ", result.totals.largestOutput,
                  ", more than the precision can hold. Use other units", orUseDouble(system_.settings), ".");
    }
    return result;
  }

  std::string explainStep(double step) const {
    if (rule_.timeStep > 0 && step > 0.99 * rule_.timeStep) return concat("TimeStep is ", rule_.timeStep);
    return concat(std::setprecision(3), "the closest bodies need steps of ", step, ", which more Softening",
                  Field::hasJerk ? " or a larger Accuracy" : "", " would lengthen");
  }

  Context& context_;
  const BodySystem system_;
  const BodyForces<Field> forces_;
  const BodyStepper<Field> stepper_;
  const BodyStepRule rule_;
  Buffer userIndices_;  ///< only when there is one rank

  BodyState given_;
  std::optional<State> initial_;
  std::vector<std::vector<char>> firstOnHost_;
  BodyTotals firstTotals_{};
  bool firstIsBlurred_ = false;
  double plannedElapsed_ = 0;
};

}  // namespace

std::unique_ptr<NBody> NBody::create(Context& context, const Bodies& bodies, const NBodySettings& settings) {
  return withField(settings, [&](const auto& field) -> std::unique_ptr<NBody> {
    return std::make_unique<NBodyWith<std::decay_t<decltype(field)>>>(context, bodies, settings);
  });
}

}  // namespace kinema
