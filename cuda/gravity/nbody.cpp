#include "gravity/nbody.h"

#include <algorithm>
#include <iomanip>
#include <limits>
#include <optional>

#include "core/error.h"
#include "core/transfers.h"
#include "gravity/body_schedule.h"
#include "gravity/external/tracer_orbits.h"
#include "gravity/frame_totals.h"
#include "gravity/planets/wisdom_holman.h"
#include "gravity/ranks/body_distribution.h"
#include "gravity/ranks/first_rank.h"

namespace kinema {
namespace {

/// Bodies that have left their rank's range of the Morton curve cost communication, but no accuracy.
constexpr std::int64_t stepsBetweenSplits = 4;
/// Few enough that the bodies cannot get far from a force centre that moves with them.
constexpr std::int64_t stepsBetweenCentres = 16;
/// The pace, which is the mean step, is measured over more steps than any one close encounter takes.
constexpr std::int64_t stepsBetweenPaceChecks = 32768;
/// A comet's steps at pericentre are at most this many times shorter than its mean step.
constexpr double widestStepRange = 1e6;
/// With no more bodies than this, the first check of the pace comes within seconds.
constexpr std::int64_t bodiesInAQuickRun = 1024;

/// Up to this many bodies, an individual step of a few takes the host less time than a card takes to start on
/// it.
constexpr std::int64_t mostBodiesOnHost = 8192;
/// Those steps are this many times cheaper than shared ones, so this many times more are allowed, and go
/// between the looks at the centre and at the pace.
constexpr std::int64_t quickStepsPerStep = 100;

/// Joins the forces, the integrator and the schedule into a Simulation.
template <class Field>
class NBodyWith final : public NBody {
public:
  NBodyWith(Context& chosen, const Bodies& bodies, const NBodySettings& settings)
      : system_(chosen.ranks(), bodies, settings),
        takesQuickSteps_(system_.hasOwnSteps() && system_.owners.total() <= mostBodiesOnHost),
        host_(aloneOn(cpuDevice(), chosen)),
        context_(takesQuickSteps_ && chosen.device().isGpu() ? host_ : chosen),
        forces_(context_, chosen, system_),
        stepper_(context_, system_, forces_, bodies),
        schedule_(context_, system_, stepper_) {
    context_.poll();
    given_ = distributeEvenly(context_, system_, bodies);
    given_.attractors = stepper_.watch().firstAttractors();
  }

  /// Only a rewind needs the first state again, so its buffers wait on the host.
  State initialState() override {
    if (!initial_) {
      schedule_.recentre(given_);
      BodyState first = splitsSpace() ? distributeBySpace<Field>(context_, system_, given_) : given_;
      schedule_.start(first);
      firstTotals_ = stepper_.exported(first).totals;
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
    const double longest = system_.settings.timeStep > 0 ? system_.settings.timeStep : infinity<double>;
    const bool canWait =
        (stepper_.watch().isOn() || takesQuickSteps_) && system_.owners.total() <= bodiesInAQuickRun;
    if (canWait && elapsed / std::min(longest, widestStepRange * step) <= maxSteps) return;
    if (elapsed / longest > maxSteps) checkStepCount(elapsed / longest, explainStep(longest));
    checkSteps(elapsed / step, step);
  }

  double stepEnd(const State& state) override { return schedule_.stepEnd(detailsOf<BodyState>(state)); }

  State advance(const State& state, double limit) override {
    // Few enough that Abort loses little.
    const std::int64_t most = state.steps + (takesQuickSteps_ ? 1024 : 1);
    BodyState next = onDevice(state);
    std::int64_t steps = state.steps;
    double length = 0;
    bool mayOverwrite = false;
    do {
      length = next.nextStep;
      recentreIfDue(next, steps++);
      schedule_.advance(next, mayOverwrite);
      if (const std::int64_t lap = stepsBetweenPaceChecks * stepWeight(); steps % lap == 0) {
        const double pace = (next.elapsed - std::exchange(next.lastPaceCheck, next.elapsed)) / double(lap);
        checkSteps(double(steps) + (plannedElapsed_ - next.elapsed) / pace, pace);
      }
    } while (steps < most && schedule_.stepEnd(next) <= limit);
    if (splitsSpace() && steps % stepsBetweenSplits == 0)
      next = distributeBySpace<Field>(context_, system_, std::move(next));
    return stateOf(std::move(next), steps, length);
  }

  State partialStep(const State& state, double elapsed) override {
    return stateOf(synchronised(state, elapsed), state.steps + 1,
                   state.steps == 0 ? elapsed : state.lastStep);
  }

  BodyOutput output(const State& state) override {
    const BodyState held = shown(state);
    BodyOutput result = stepper_.exported(held);
    if (held.mergers) showMergers<Real>(system_, held, result);
    if (!ranks().isAlone()) sendToOwners<Real>(context_, system_.owners, held.local, result);
    judgeEnergy(firstTotals_, result, held.work - held.energyLost);
    result.forcesAreBlurred = firstIsBlurred_ || (state.steps > 0 && isBlurred(held));
    result.inaccurateBody = held.inaccurateBody;
    result.innerEnergyIsLost = held.inner.isLost();
    if (const std::int64_t total = system_.owners.total(), left = detailsOf<BodyState>(*initial_).local.count;
        held.mergers && left < total) {
      result.warnings.push_back(
          concat("Bodies overlap in the input, so ", total - left, " of ", total,
                 " merged before the first frame. Check that the radii are in the unit of the positions."));
    }
    return result;
  }

  double virialRatio() override {
    initialState();
    return system_.settings.potential ? 0 : virialRatioOf(firstTotals_);
  }

  bool usesTree() const override { return forces_.usesTree(); }

  ForceError forceError(const State& state) override {
    if (!usesTree()) return {};
    const BodyState held = shown(state);
    const Buffer fields = stepper_.mutualFieldsOf(held);
    return forces_.sampleError(held.local, stepper_.bodiesOf(held), fields);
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
    if (stepper_.watch().isOn()) visit(state.drifts);
    if (system_.hasOwnSteps()) visit(state.steps);
    if (system_.settings.potential) visit(state.energies);
    if (ranks().isAlone()) return;
    visit(state.local.masses);
    visit(state.local.ordinals);
  }

  /// The State lists the buffers too, so that Timeline can count them.
  State stateOf(BodyState bodies, std::int64_t steps, double lastStep) const {
    State state{bodies.elapsed, steps, lastStep, {}};
    state.buffers.reserve(6);
    forEachChangingBuffer(bodies, [&](const Buffer& buffer) { state.buffers.push_back(buffer); });
    if (bodies.mergers)
      state.buffers.insert(state.buffers.end(),
                           {bodies.local.masses, bodies.local.radii, bodies.mergers->userIndicesOnDevice});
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

  std::int64_t stepWeight() const { return takesQuickSteps_ ? quickStepsPerStep : 1; }

  void recentreIfDue(BodyState& state, std::int64_t steps) const {
    if (steps > 0 && steps % (stepsBetweenCentres * stepWeight()) == 0) schedule_.recentre(state);
  }

  BodyState synchronised(const State& state, double elapsed) const {
    BodyState bodies = onDevice(state);
    recentreIfDue(bodies, state.steps);
    schedule_.synchronise(bodies, elapsed);
    return bodies;
  }

  BodyState shown(const State& state) const {
    return detailsOf<BodyState>(state).isSynchronised ? onDevice(state) : synchronised(state, state.elapsed);
  }

  bool isBlurred(const BodyState& state) const {
    return !system_.settings.usesDouble &&
           singleLosesAccuracy(context_, system_.snapshotOf(state), system_.forceCentreOf(state).position,
                               system_.softening);
  }

  void checkSteps(double count, double step) const {
    if (!takesQuickSteps_) return checkStepCount(count, explainStep(step));
    if (count <= maxSteps * quickStepsPerStep) return;
    throw Error("The run would take about ", std::setprecision(3), count,
                " individual steps, and the limit is 1,000,000,000: ", explainStep(step),
                ". Shorten Duration, or check the units.");
  }

  std::string explainStep(double step) const {
    const NBodySettings& settings = system_.settings;
    if (settings.timeStep > 0 && step > 0.99 * settings.timeStep)
      return concat("TimeStep is ", settings.timeStep);
    return concat(std::setprecision(3), "the closest bodies need steps of ", step, ", which more Softening",
                  Field::hasJerk || system_.hasOwnSteps() ? " or a larger Accuracy" : "", " would lengthen");
  }

  const BodySystem system_;
  const bool takesQuickSteps_;
  Context host_;
  Context& context_;
  const BodyForces<Field> forces_;
  const BodyStepper<Field> stepper_;
  const BodySchedule<Field> schedule_;

  BodyState given_;
  std::optional<State> initial_;
  std::vector<std::vector<char>> firstOnHost_;
  BodyTotals firstTotals_{};
  bool firstIsBlurred_ = false;
  double plannedElapsed_ = 0;
};

}  // namespace

std::string NBody::whyOneRank(const NBodySettings& settings) {
  if (settings.integrator == BodyIntegrator::WisdomHolman)
    return "each of Wisdom-Holman's steps is too brief to share out";
  if (settings.merges) return "a merger changes which bodies there are";
  if (settings.stepping == BodyStepping::Individual)
    return "most individual steps move too few bodies to share out";
  return settings.hasSoftenings ? "the ranks do not exchange the softenings of a SofteningArray" : "";
}

std::unique_ptr<NBody> NBody::create(Context& context, const Bodies& bodies, const NBodySettings& settings) {
  Ranks& ranks = context.ranks();
  if (!ranks.isAlone() && !whyOneRank(settings).empty()) return runOnFirstRank(context, bodies, settings);
  if (settings.integrator == BodyIntegrator::WisdomHolman) return makeWisdomHolman(context, bodies, settings);
  if (settings.potential && !settings.merges && (settings.gravity == 0 || totalMassOf(ranks, bodies) == 0))
    return makeTracerOrbits(context, bodies, settings);
  return withField(settings, [&](const auto& field) -> std::unique_ptr<NBody> {
    return std::make_unique<NBodyWith<std::decay_t<decltype(field)>>>(context, bodies, settings);
  });
}

}  // namespace kinema
