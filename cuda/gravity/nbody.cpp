#include "gravity/nbody.h"

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <limits>
#include <numeric>
#include <optional>

#include "core/algorithms/for_each.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_encounter.h"
#include "gravity/body_watch.h"
#include "gravity/forces/distributed_sum.h"
#include "gravity/forces/force_centre.h"
#include "gravity/morton_split.h"

namespace kinema {
namespace {

// On several ranks, a state also holds the LocalBodies that it is of. Where orbits are watched, its last
// buffer holds their drifts.
enum StateBuffer { MOTIONS, FIELDS, MASSES, ORDINALS };
enum StateNumber {
  NEXT_STEP,
  PACE_SINCE,
  INACCURATE_BODY,  // its ordinal plus 1, or 0
  FORCE_CENTRE,
  SOURCE_COUNT = FORCE_CENTRE + sizeof(ForceCentre) / sizeof(double),
  FIRST_CELL_END
};

/// Bodies that have strayed from their rank's stretch cost bytes, and no accuracy.
constexpr std::int64_t stepsBetweenSplits = 4;
/// Few enough that no crowd gets far from a point that moved with it.
constexpr std::int64_t stepsBetweenCentres = 16;
/// The pace is judged over more steps than any one close encounter takes.
constexpr std::int64_t stepsBetweenPaceChecks = 32768;
/// As a fraction of the elapsed time. Shorter steps could not be added to it.
constexpr double shortestStep = 1e-14;
constexpr double mostEnergyError = 0.01;
/// Of one light body's orbit. It is stricter, since no output shows this error.
constexpr double mostOrbitError = 0.001;
/// A comet's steps at its nearest are this much shorter than their mean, at most.
constexpr double widestStepRange = 1e6;
/// With no more bodies than this, the pace is judged within seconds.
constexpr std::int64_t bodiesInAQuickRun = 1024;

/// What an energy error is relative to: the total, unless its two parts all but cancel.
double energyScale(double kinetic, double potential) {
  const double parts = kinetic - potential;
  const double total = std::abs(kinetic + potential);
  return total > 0.01 * parts ? total : parts;
}

void checkCount(std::int64_t count) {
  if (count <= std::numeric_limits<std::uint32_t>::max()) return;
  throw Error("There are ", count, " bodies, and a run holds fewer than 2^32. Use a smaller input.");
}

bool choosesTree(const Device& device, std::int64_t sourceCount, const NBodySettings& settings) {
  if (settings.integrator == BodyIntegrator::Hermite) return false;
  return settings.method == ForceMethod::Auto ? sourceCount >= treeCrossover(device)
                                              : settings.method == ForceMethod::Tree;
}

template <class Field>
std::unique_ptr<ForceSum<Field>> makeForceSum(bool usesTree, const NBodySettings& settings) {
  if constexpr (!Field::hasJerk) {
    if (usesTree) return std::make_unique<TreeSum<typename Field::Real>>(settings.openingAngle);
  }
  return std::make_unique<DirectSum<Field>>();
}

template <class Field>
class NBodyWith final : public NBody {
public:
  using Real = typename Field::Real;
  using Body = typename Field::Body;

  static MemoryNeed need(const Device& device, std::int64_t count, const NBodySettings& settings) {
    checkCount(count);
    const auto bytes = [&](double perBody) { return perBody * double(count); };
    const auto scratch = [&](std::int64_t sources) {
      return makeForceSum<Field>(choosesTree(device, sources, settings), settings)
          ->scratchBytes(device, count, sources);
    };
    constexpr double constants = sizeof(double) + sizeof(std::uint32_t);
    constexpr double state = sizeof(Motion) + sizeof(Field) + sizeof(float);
    constexpr double frame = 10 * sizeof(Real);
    // Which bodies have mass is not known yet, so Auto may go either way.
    const double summing = bytes(state + sizeof(Body) + sizeof(Field)) +
                           std::max(scratch(count), scratch(std::min(count, treeCrossover(device) - 1)));
    // A frame may lie between steps. Its force error is sampled first, in no more room.
    const double showing =
        bytes(2 * state + frame) +
        DirectSum<Field>().scratchBytes(device, std::min(count, ForceError::mostSamples), count);
    // The first state, the caller's Bodies, their new order, and vertex cells.
    const double onHost = bytes(state + sizeof(Motion) + constants + 2 * sizeof(std::int64_t) + frame);
    return {bytes(constants) + std::max(summing, showing) + (device.isGpu() ? 0 : onHost), onHost};
  }

  static MemoryNeed need(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                         const NBodySettings& settings) {
    if (ranks == 1) return need(device, total, settings);
    checkCount(total);
    const std::int64_t local = total / ranks + total / ranks / 50 + 2;
    const MemoryNeed alone = need(device, local, settings);
    // What the others send is not known yet. A state's worth holds a ring's blocks, or a usual essential
    // tree.
    const double visiting = double(local) * (sizeof(Motion) + sizeof(Field));
    // A share is packed, arrives and is sorted. The rank's own bodies leave, and come back as a frame.
    const double travelling =
        3 * visiting + double(ownCount) * (3 * sizeof(Motion) + 14 * sizeof(Real) + 2 * sizeof(std::int64_t));
    return {alone.working + visiting + (device.isGpu() ? 0 : travelling), alone.frame + travelling};
  }

  NBodyWith(Context& context, const Bodies& bodies, const NBodySettings& settings)
      : context_(context),
        settings_(settings),
        units_(naturalUnits(ranks(), bodies, settings.gravity, settings.softening)),
        gravity_(settings.gravity * units_.mass / (units_.length * units_.speed * units_.speed)),
        totalMass_(totalMassOf(ranks(), bodies) / units_.mass),
        centre_(toSolverUnits(centreOfMass(ranks(), bodies))),
        owners_(ranks(), bodies, gravity_ > 0),
        usesTree_(choosesTree(device(), owners_.sourceTotal(), settings)),
        watch_(context, bodies, owners_, {units_.mass, gravity_, softening(), Field::hasJerk}),
        forceSum_(makeForceSum<Field>(usesTree_, settings)) {
    context.poll();
    const std::vector<std::uint32_t>& order = owners_.ownOrder();
    Device& where = ranks().isAlone() ? device() : cpuDevice();
    const Buffer masses = uploadEach<double>(
        where, bodies.count(), [&](std::int64_t body) { return bodies.masses[order[body]] / units_.mass; });
    const Buffer motions = uploadEach<Motion>(
        where, bodies.count(), [&](std::int64_t body) { return toSolverUnits(bodies.motions[order[body]]); });
    given_.buffers = {motions, Buffer()};
    given_.numbers.resize(SOURCE_COUNT);
    if (ranks().isAlone()) {
      userIndices_ = device().upload(order);
      masses_ = masses;
    } else {
      dealEvenly(motions, masses);
    }
    if (watch_.isOn()) given_.buffers.emplace_back();
  }

  /// Only a rewind needs the first state again, so it waits on the host and its handle holds no buffers.
  State initialState() override {
    if (!initial_) {
      recentre(given_);
      State first = takeStep(splitsSpace() ? splitSpace(given_) : given_, 0);
      firstTotals_ = exportState(first).totals;
      firstIsBlurred_ = isBlurred(first);
      firstOnHost_.clear();
      for (const Buffer& buffer : first.buffers) firstOnHost_.push_back(copyToHost(buffer));
      first.buffers.clear();
      initial_ = first;
      given_ = {};
    }
    return *initial_;
  }

  void planFor(double elapsed) override {
    plannedElapsed_ = elapsed;
    const double step = initialState().numbers[NEXT_STEP];
    // Point masses may start in a brief encounter. If its steps last, the pace will show it.
    const double longest = settings_.timeStep > 0 ? settings_.timeStep : infinity<double>;
    const bool canWait = watch_.isOn() && owners_.total() <= bodiesInAQuickRun;
    if (canWait && elapsed / std::min(longest, widestStepRange * step) <= maxSteps) return;
    const double cause = elapsed / longest > maxSteps ? longest : step;
    checkStepCount(elapsed / cause, explainStep(cause));
  }

  double stepEnd(const State& state) override { return state.elapsed + state.numbers[NEXT_STEP]; }

  State advance(const State& state, double) override {
    const double step = state.numbers[NEXT_STEP];
    State next = takeStep(onDevice(state), step);
    next.steps = state.steps + 1;
    next.lastStep = step;
    if (next.steps % stepsBetweenPaceChecks == 0) {
      const double pace = (next.elapsed - next.numbers[PACE_SINCE]) / stepsBetweenPaceChecks;
      checkStepCount(double(next.steps) + (plannedElapsed_ - next.elapsed) / pace, explainStep(pace));
      next.numbers[PACE_SINCE] = next.elapsed;
    }
    return splitsSpace() && next.steps % stepsBetweenSplits == 0 ? splitSpace(next) : next;
  }

  State partialStep(const State& state, double elapsed) override {
    State next = takeStep(onDevice(state), elapsed - state.elapsed);
    next.steps = state.steps + 1;
    if (state.steps == 0) next.lastStep = elapsed;
    return next;
  }

  BodyOutput output(const State& state) override {
    const BodyTotals& first = firstTotals_;
    const State held = onDevice(state);
    BodyOutput result = exportState(held);
    if (!ranks().isAlone()) sendToOwners(result, held.buffers[ORDINALS]);
    const BodyTotals& now = result.totals;
    const auto errorOf = [&](double BodyTotals::*kinetic) {
      const double scale = energyScale(first.*kinetic, first.potentialEnergy);
      const double change = (now.*kinetic - first.*kinetic) + (now.potentialEnergy - first.potentialEnergy);
      return scale > 0 ? std::abs(change) / scale : 0;
    };
    result.relativeEnergyError = errorOf(&BodyTotals::kineticEnergy);
    result.forcesAreBlurred = firstIsBlurred_ || (state.steps > 0 && isBlurred(held));
    // A fast drift of the whole would hide any error.
    result.energyIsLost = std::max(result.relativeEnergyError,
                                   errorOf(&BodyTotals::kineticEnergyAboutCentre)) > mostEnergyError;
    if (const auto stray = std::int64_t(state.numbers[INACCURATE_BODY]))
      result.inaccurateBody = owners_.userIndexOf(stray - 1);
    return result;
  }

  double virialRatio() override {
    initialState();
    const double potential = firstTotals_.potentialEnergy;
    return potential < 0 ? -2 * firstTotals_.kineticEnergyAboutCentre / potential : 0;
  }

  bool usesTree() const override { return usesTree_; }

  ForceError forceError(const State& state) override {
    if constexpr (!Field::hasJerk) {
      if (usesTree_) {
        const State held = onDevice(state);
        const LocalBodies local = localBodiesOf(held);
        const Buffer bodies = predict(local, {held.buffers[MOTIONS].as<Motion>(), nullptr, 0}, held);
        const Buffer& fields = held.buffers[FIELDS];
        if (ranks().isAlone())
          return sampleForceError(context_, local.problem<Field>(bodies, softening(), fields));
        return sampleForceError<Real>(context_, owners_, local, bodies, softening(), fields);
      }
    }
    return {};
  }

private:
  Device& device() const { return context_.device(); }
  Ranks& ranks() const { return context_.ranks(); }
  double softening() const { return settings_.softening / units_.length; }
  bool splitsSpace() const { return usesTree_ && !ranks().isAlone(); }

  LocalBodies localBodiesOf(const State& state) const {
    if (ranks().isAlone()) return {owners_.total(), owners_.sourceTotal(), masses_, {}};
    return {std::int64_t(state.buffers[MOTIONS].bytes() / sizeof(Motion)),
            std::int64_t(state.numbers[SOURCE_COUNT]), state.buffers[MASSES], state.buffers[ORDINALS],
            std::vector<std::int64_t>(state.numbers.begin() + FIRST_CELL_END, state.numbers.end())};
  }

  /// Makes the given state a share of all ranks' bodies, from this rank's own on the host.
  void dealEvenly(const Buffer& motions, const Buffer& masses) {
    const std::vector<std::uint32_t> own = owners_.ownOrdinals();
    std::vector<int> destinations(own.size());
    for (std::size_t body = 0; body < own.size(); ++body) destinations[body] = owners_.evenRankOf(own[body]);
    const Delivery delivery(ranks(), destinations);
    const std::vector<std::uint32_t> ordinals = delivery.carry(own.data());
    std::vector<std::uint32_t> order(ordinals.size());
    std::iota(order.begin(), order.end(), 0);
    const auto pulls = [&](std::uint32_t body) { return ordinals[body] < owners_.sourceTotal(); };
    given_.numbers.push_back(
        double(std::stable_partition(order.begin(), order.end(), pulls) - order.begin()));
    const auto uploadInOrder = [&](const auto& values) {
      return uploadEach<typename std::decay_t<decltype(values)>::value_type>(
          device(), std::int64_t(order.size()), [&](std::int64_t body) { return values[order[body]]; });
    };
    given_.buffers = {uploadInOrder(delivery.carry(motions.as<Motion>())), Buffer(),
                      uploadInOrder(delivery.carry(masses.as<double>())), uploadInOrder(ordinals)};
  }

  /// The same state, with each body on the rank whose part of space it is in now.
  State splitSpace(State state) const {
    std::vector<Buffer>& buffers = state.buffers;
    const Buffer motions = readableOnHost(device(), buffers[MOTIONS]);
    const Buffer ordinals = readableOnHost(device(), buffers[ORDINALS]);
    const MortonSplit split(context_, motions.as<Motion>(), ordinals.as<std::uint32_t>(),
                            localBodiesOf(state).count, owners_.sourceTotal(), splitCentreOf(state));
    buffers[MOTIONS] = split.move(motions.as<Motion>());
    buffers[ORDINALS] = split.move(ordinals.as<std::uint32_t>());
    buffers[MASSES] = split.move(readableOnHost(device(), buffers[MASSES]).template as<double>());
    if (buffers[FIELDS]) {
      buffers[FIELDS] = split.move(readableOnHost(device(), buffers[FIELDS]).template as<Field>());
      if (watch_.isOn())
        buffers.back() = split.move(readableOnHost(device(), buffers.back()).template as<float>());
    }
    state.numbers.resize(FIRST_CELL_END);
    state.numbers[SOURCE_COUNT] = double(split.sourceCount());
    state.numbers.insert(state.numbers.end(), split.cellEnds().begin(), split.cellEnds().end());
    return state;
  }

  /// Replaces the output of a share by that of this rank's own bodies, on the host.
  void sendToOwners(BodyOutput& output, const Buffer& ordinalsOnDevice) const {
    const Buffer held = readableOnHost(device(), ordinalsOnDevice);
    const auto* ordinals = held.as<std::uint32_t>();
    std::vector<int> owners(held.bytes() / sizeof(std::uint32_t));
    for (std::size_t body = 0; body < owners.size(); ++body) owners[body] = owners_.ownerOf(ordinals[body]);
    const Delivery delivery(ranks(), owners);
    std::vector<std::uint32_t> indices = delivery.carry(ordinals);
    for (std::uint32_t& index : indices) index = owners_.ownIndexOf(index);
    const auto send = [&](Buffer& buffer, auto value) {
      using Value = decltype(value);
      const std::vector<Value> arrived =
          delivery.carry(readableOnHost(device(), buffer).template as<Value>());
      buffer = cpuDevice().allocate<Value>(std::int64_t(arrived.size()));
      for (std::size_t body = 0; body < arrived.size(); ++body)
        buffer.as<Value>()[indices[body]] = arrived[body];
    };
    for (Buffer* vectors : {&output.positions, &output.velocities, &output.accelerations})
      send(*vectors, Vec3<Real>{});
    send(output.potentials, Real{});
    output.device = &cpuDevice();
  }

  /// The same on every rank.
  template <class Result>
  Result mergeOverRanks(const Result& own) const {
    if (ranks().isAlone()) return own;
    Result all{};
    for (const Result& part : ranks().gather(own)) all.merge(part);
    return all;
  }

  /// Not in the pool, where a card's download would stay pinned for the whole run.
  std::vector<char> copyToHost(const Buffer& buffer) const {
    const Buffer copy = readableOnHost(device(), buffer);
    return {copy.as<char>(), copy.as<char>() + copy.bytes()};
  }

  State onDevice(State state) const {
    if (state.buffers.empty()) {
      for (const std::vector<char>& bytes : firstOnHost_) state.buffers.push_back(device().upload(bytes));
    }
    return state;
  }

  Motion toSolverUnits(const Motion& motion) const {
    return {(1 / units_.length) * (motion.position - units_.origin), (1 / units_.speed) * motion.velocity};
  }

  double solverTime(double elapsed) const {
    return (settings_.backward ? -elapsed : elapsed) / units_.time();
  }

  BodySnapshot snapshotOf(const State& state) const {
    return {localBodiesOf(state), state.buffers[MOTIONS].as<Motion>(), owners_.sourceTotal(),
            owners_.total()};
  }

  void recentre(State& state) const {
    const ForceCentre centre =
        findForceCentre(context_, snapshotOf(state), solverTime(state.elapsed), centre_.velocity);
    std::memcpy(&state.numbers[FORCE_CENTRE], &centre, sizeof centre);
  }

  static ForceCentre centreIn(const State& state) {
    ForceCentre centre{};
    std::memcpy(&centre, &state.numbers[FORCE_CENTRE], sizeof centre);
    return centre;
  }

  Motion forceCentreOf(const State& state) const {
    return centreIn(state).roundedAt(solverTime(state.elapsed));
  }

  /// The centre of mass, which never jumps, unless outliers have dragged it out of the crowd.
  Vec3d splitCentreOf(const State& state) const {
    const double time = solverTime(state.elapsed);
    const Vec3d ofMass = centre_.position + time * centre_.velocity;
    const Vec3d median = centreIn(state).positionAt(time);
    return largestMagnitude(ofMass - median) < 1 ? ofMass : median;
  }

  bool isBlurred(const State& state) const {
    return !settings_.usesDouble &&
           singleBlursForces(context_, snapshotOf(state), forceCentreOf(state).position, softening());
  }

  /// `end` gives the time and the centre.
  Buffer predict(const LocalBodies& local, const BodyStep<Field>& step, const State& end) const {
    Buffer bodies = device().template allocate<Body>(local.count);
    forEachItem(context_, local.count,
                PredictBodies<Field>{step, local.masses.as<double>(), gravity_, forceCentreOf(end),
                                     bodies.as<Body>()});
    return bodies;
  }

  void sumForces(const LocalBodies& local, const Buffer& bodies, const Buffer& fields) const {
    if (ranks().isAlone()) return forceSum_->sum(context_, local.problem<Field>(bodies, softening(), fields));
    if (usesTree_)
      return sumOverTrees<Real>(context_, local, bodies, softening(), settings_.openingAngle, fields);
    sumRoundRing<Field>(context_, local, bodies, softening(), fields);
  }

  State takeStep(const State& from, double length) {
    const LocalBodies local = localBodiesOf(from);
    State to = from;
    if (from.steps > 0 && from.steps % stepsBetweenCentres == 0) recentre(to);
    to.elapsed += length;
    const BodyStep<Field> step{from.buffers[MOTIONS].as<Motion>(), from.buffers[FIELDS].as<Field>(),
                               solverTime(length)};
    const Buffer fields = device().template allocate<Field>(local.count);
    sumForces(local, predict(local, step, to), fields);

    // Only now, so that a tree and the new motions are never held together.
    const Buffer motions = device().template allocate<Motion>(local.count);
    to.buffers[MOTIONS] = motions;
    to.buffers[FIELDS] = fields;
    QuickestBody quickest = mergeOverRanks(
        reduceItems(context_, local.count,
                    CorrectBodies<Field>{step, fields.as<Field>(), centre_.velocity, gravity_ * totalMass_,
                                         motions.as<Motion>(), local.ordinals.as<std::uint32_t>()}));
    if (watch_.isOn() && isFinite(quickest.rate)) {
      const OrbitReport orbits = mergeOverRanks(
          watch_.follow(local, step.motions, motions.as<Motion>(), step.length, to.buffers.back()));
      quickest.merge(orbits.quickest);
      if (orbits.worst.rate > mostOrbitError && to.numbers[INACCURATE_BODY] == 0)
        to.numbers[INACCURATE_BODY] = double(orbits.worst.body + 1);
    }

    const BodyStepRule rule{settings_.integrator, owners_.sourceTotal(), settings_.timeStep,
                            settings_.accuracy};
    to.numbers[NEXT_STEP] = rule.next(from.numbers[NEXT_STEP], quickest.rate / units_.time());
    if (!(to.numbers[NEXT_STEP] > shortestStep * to.elapsed)) throw explainBreakdown(from, quickest.body);
    return to;
  }

  /// On several ranks, in the order of the share.
  BodyOutput exportState(const State& state) const {
    const LocalBodies local = localBodiesOf(state);
    BodyOutput result;
    result.device = &device();
    for (Buffer* vectors : {&result.positions, &result.velocities, &result.accelerations}) {
      *vectors = device().template allocate<Vec3<Real>>(local.count);
    }
    result.potentials = device().template allocate<Real>(local.count);
    result.totals = mergeOverRanks(reduceItems(
        context_, local.count,
        ExportBodies<Field>{state.buffers[MOTIONS].as<Motion>(), state.buffers[FIELDS].as<Field>(),
                            local.masses.as<double>(), userIndices_.as<std::uint32_t>(), units_,
                            centre_.velocity, result.positions.as<Vec3<Real>>(),
                            result.velocities.as<Vec3<Real>>(), result.accelerations.as<Vec3<Real>>(),
                            result.potentials.as<Real>()}));
    if (result.totals.largestOutput > std::numeric_limits<Real>::max()) {
      throw Error("A position, velocity, acceleration or potential is ", result.totals.largestOutput,
                  ", more than the precision can hold. Use other units", orUseDouble(), ".");
    }
    return result;
  }

  const char* orUseDouble() const { return settings_.usesDouble ? "" : ", or set Precision to Double"; }

  std::string explainStep(double step) const {
    if (settings_.timeStep > 0 && step > 0.99 * settings_.timeStep)
      return concat("TimeStep is ", settings_.timeStep);
    return concat(std::setprecision(3), "the closest bodies need steps of ", step, ", which more Softening",
                  Field::hasJerk ? " or a larger Accuracy" : "", " would lengthen");
  }

  /// Why the run cannot go on from `state`, the last that is sound. The body with this ordinal has the fault.
  Error explainBreakdown(const State& state, std::int64_t body) const {
    const auto [position, nearest, partner] =
        nearestSource(context_, localBodiesOf(state), state.buffers[MOTIONS], body);
    const auto [first, second] = std::minmax({owners_.userIndexOf(body), owners_.userIndexOf(partner)});
    const double reach = largestMagnitude(position - forceCentreOf(state).position);
    if (!(nearest < 1e-3 * std::max(reach, 1.0))) {
      return Error("The bodies' distances or speeds differ too widely for the precision. ",
                   "Remove those that are far away or very fast", orUseDouble(), ".");
    }
    const std::string pair = concat("Bodies ", first, " and ", second);
    const char* soften = settings_.softening > 0 ? "Raise Softening" : "Set Softening above 0";
    if (state.elapsed > 0) {
      return Error("", pair, " collide ", state.elapsed, " after the start. ", soften,
                   ", or shorten Duration.");
    }
    if (nearest == 0) {
      return Error("", pair, " are at the same place, where their pull is infinite. ", soften,
                   ", or leave one out with Extract Selection.");
    }
    return Error("", pair, " are ", nearest * units_.length, " apart, too close for the precision. ", soften,
                 orUseDouble(), ".");
  }

  Context& context_;
  const NBodySettings settings_;
  const BodyUnits units_;
  // In the solver's units and order:
  const double gravity_;
  const double totalMass_;
  const Motion centre_;
  const BodyOwners owners_;
  const bool usesTree_;
  const BodyWatch watch_;
  // For one rank:
  const std::unique_ptr<ForceSum<Field>> forceSum_;
  Buffer userIndices_;
  Buffer masses_;

  State given_;  ///< with no fields yet
  std::optional<State> initial_;
  std::vector<std::vector<char>> firstOnHost_;
  BodyTotals firstTotals_{};
  bool firstIsBlurred_ = false;
  double plannedElapsed_ = 0;
};

/// Calls `use` with a value of the field type that the settings call for.
template <class Use>
auto withField(const NBodySettings& settings, const Use& use) {
  if (settings.integrator == BodyIntegrator::Hermite) {
    return settings.usesDouble ? use(PullAndJerk<double>{}) : use(PullAndJerk<float>{});
  }
  return settings.usesDouble ? use(Pull<double>{}) : use(Pull<float>{});
}

}  // namespace

MemoryNeed NBody::memoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings) {
  return memoryNeed(device, count, count, 1, settings);
}

MemoryNeed NBody::memoryNeed(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                             const NBodySettings& settings) {
  MemoryNeed need = withField(settings, [&](const auto& field) {
    return NBodyWith<std::decay_t<decltype(field)>>::need(device, ownCount, total, ranks, settings);
  });
  need.usesDouble = settings.usesDouble;
  return need;
}

std::unique_ptr<NBody> NBody::create(Context& context, const Bodies& bodies, const NBodySettings& settings) {
  return withField(settings, [&](const auto& field) -> std::unique_ptr<NBody> {
    return std::make_unique<NBodyWith<std::decay_t<decltype(field)>>>(context, bodies, settings);
  });
}

}  // namespace kinema
