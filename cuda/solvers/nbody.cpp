#include "solvers/nbody.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <limits>
#include <numeric>
#include <optional>

#include "runtime/error.h"
#include "solvers/item_back_end.h"

namespace kinema {
namespace {

enum StateBuffer { MOTIONS, FIELDS };
enum StateNumber { NEXT_STEP, PACE_SINCE };

/// The pace is judged over more steps than any one close encounter takes.
constexpr std::int64_t stepsBetweenPaceChecks = 32768;
/// As a fraction of the elapsed time. Shorter steps could not be added to it.
constexpr double shortestStep = 1e-14;
constexpr double mostEnergyError = 0.01;

/// What an energy error is relative to: the total, unless its two parts all but cancel.
double energyScale(double kinetic, double potential) {
  const double parts = kinetic - potential;
  const double total = std::abs(kinetic + potential);
  return total > 0.01 * parts ? total : parts;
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
    if (count > std::numeric_limits<std::uint32_t>::max()) {
      throw Error("There are ", count, " bodies, and a run holds fewer than 2^32. Use a smaller input.");
    }
    const auto bytes = [&](double forABody) { return forABody * double(count); };
    const auto scratch = [&](std::int64_t sources) {
      return makeForceSum<Field>(choosesTree(device, sources, settings), settings)
          ->scratchBytes(device, count, sources);
    };
    constexpr double constants = sizeof(double) + sizeof(std::uint32_t);
    constexpr double state = sizeof(Motion) + sizeof(Field);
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

  NBodyWith(Context& context, const Bodies& bodies, const NBodySettings& settings)
      : context_(context),
        settings_(settings),
        count_(bodies.count()),
        units_(naturalUnits(bodies, settings.gravity, settings.softening)),
        gravity_(settings.gravity * units_.mass / (units_.length * units_.speed * units_.speed)),
        totalMass_(bodies.totalMass() / units_.mass),
        centre_(toSolverUnits(bodies.centre())) {
    context.poll();
    // Bodies with mass go first, so that tracers cost nothing as sources and may share a place.
    std::vector<std::uint32_t> order(count_);
    std::iota(order.begin(), order.end(), 0);
    const auto pulls = [&](std::int64_t body) { return gravity_ > 0 && bodies.masses[body] > 0; };
    sourceCount_ = std::stable_partition(order.begin(), order.end(), pulls) - order.begin();
    usesTree_ = choosesTree(device(), sourceCount_, settings);
    forceSum_ = makeForceSum<Field>(usesTree_, settings);
    context.poll();
    userIndices_ = device().upload(order);
    masses_ = uploadEach<double>([&](std::int64_t body) { return bodies.masses[order[body]] / units_.mass; });
    firstMotions_ =
        uploadEach<Motion>([&](std::int64_t body) { return toSolverUnits(bodies.motions[order[body]]); });
  }

  /// Only a rewind needs the first state again, so it waits on the host and its handle holds no buffers.
  State initialState() override {
    if (!initial_) {
      State given;
      given.buffers = {firstMotions_, Buffer()};
      given.numbers = {0, 0};
      State first = takeStep(given, 0);
      firstTotals_ = exportState(first).totals;
      for (const int index : {MOTIONS, FIELDS}) firstOnHost_[index] = copyToHost(first.buffers[index]);
      first.buffers.clear();
      initial_ = first;
      firstMotions_ = {};
    }
    return *initial_;
  }

  void planFor(double elapsed) override {
    plannedElapsed_ = elapsed;
    const double step = initialState().numbers[NEXT_STEP];
    checkStepCount(elapsed / step, explainStep(step));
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
    return next;
  }

  State partialStep(const State& state, double elapsed) override {
    State next = takeStep(onDevice(state), elapsed - state.elapsed);
    next.steps = state.steps + 1;
    if (state.steps == 0) next.lastStep = elapsed;
    return next;
  }

  BodyOutput output(const State& state) override {
    const BodyTotals& first = firstTotals_;
    BodyOutput result = exportState(onDevice(state));
    const BodyTotals& now = result.totals;
    const auto errorOf = [&](double BodyTotals::*kinetic) {
      const double scale = energyScale(first.*kinetic, first.potentialEnergy);
      const double change = (now.*kinetic - first.*kinetic) + (now.potentialEnergy - first.potentialEnergy);
      return scale > 0 ? std::abs(change) / scale : 0;
    };
    result.relativeEnergyError = errorOf(&BodyTotals::kineticEnergy);
    // A fast drift of the whole would hide any error.
    result.energyIsLost = std::max(result.relativeEnergyError,
                                   errorOf(&BodyTotals::kineticEnergyAboutCentre)) > mostEnergyError;
    return result;
  }

  bool usesTree() const override { return usesTree_; }

  ForceError forceError(const State& state) override {
    if constexpr (!Field::hasJerk) {
      if (usesTree_) {
        const State held = onDevice(state);
        const Buffer bodies = predict({held.buffers[MOTIONS].as<Motion>(), nullptr, 0}, held.elapsed);
        return sampleForceError(context_, problemOf(bodies, held.buffers[FIELDS]));
      }
    }
    return {};
  }

private:
  Device& device() const { return context_.device(); }

  /// Not in the pool, where a card's download would stay pinned for the whole run.
  std::vector<char> copyToHost(const Buffer& buffer) const {
    const Buffer copy = device().isGpu() ? device().download(buffer) : buffer;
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

  template <class T, class ValueOf>
  Buffer uploadEach(const ValueOf& valueOf) const {
    const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
      for (std::int64_t index = 0; index < count; ++index)
        static_cast<T*>(planes[0])[index] = valueOf(first + index);
    };
    return device().upload(1, count_, sizeof(T), fill).front();
  }

  double solverTime(double elapsed) const {
    return (settings_.backward ? -elapsed : elapsed) / units_.time();
  }

  /// Forces are taken about a point that follows the centre of mass, where a float is finest. It moves in
  /// whole units, so that taking it from a float position rounds nothing.
  Motion forceCentreAt(double elapsed) const {
    const Vec3d at = centre_.position + solverTime(elapsed) * centre_.velocity;
    return {{std::trunc(at.x), std::trunc(at.y), std::trunc(at.z)}, centre_.velocity};
  }

  Buffer predict(const BodyStep<Field>& step, double elapsed) const {
    Buffer bodies = device().template allocate<Body>(count_);
    forEachItem(context_, count_,
                PredictBodies<Field>{step, masses_.as<double>(), gravity_, forceCentreAt(elapsed),
                                     bodies.as<Body>()});
    return bodies;
  }

  GravityProblem<Field> problemOf(const Buffer& bodies, const Buffer& fields) const {
    const double softening = settings_.softening / units_.length;
    return {bodies.as<Body>(), count_, bodies.as<Body>(), sourceCount_, Real(softening * softening),
            fields.as<Field>()};
  }

  State takeStep(const State& from, double length) {
    State to = from;
    to.elapsed += length;
    const BodyStep<Field> step{from.buffers[MOTIONS].as<Motion>(), from.buffers[FIELDS].as<Field>(),
                               solverTime(length)};
    const Buffer fields = device().template allocate<Field>(count_);
    forceSum_->sum(context_, problemOf(predict(step, to.elapsed), fields));

    // Only now, so that a tree and the new motions are never held together.
    const Buffer motions = device().template allocate<Motion>(count_);
    to.buffers = {motions, fields};
    const QuickestBody quickest =
        reduceItems(context_, count_,
                    CorrectBodies<Field>{step, fields.as<Field>(), centre_.velocity, gravity_ * totalMass_,
                                         motions.as<Motion>()});

    const BodyStepRule rule{settings_.integrator, sourceCount_, settings_.timeStep, settings_.accuracy};
    to.numbers[NEXT_STEP] = rule.next(from.numbers[NEXT_STEP], quickest.rate / units_.time());
    if (!(to.numbers[NEXT_STEP] > shortestStep * to.elapsed)) throw explainBreakdown(from, quickest.body);
    return to;
  }

  BodyOutput exportState(const State& state) const {
    BodyOutput result;
    for (Buffer* vectors : {&result.positions, &result.velocities, &result.accelerations}) {
      *vectors = device().template allocate<Vec3<Real>>(count_);
    }
    result.potentials = device().template allocate<Real>(count_);
    result.totals = reduceItems(
        context_, count_,
        ExportBodies<Field>{state.buffers[MOTIONS].as<Motion>(), state.buffers[FIELDS].as<Field>(),
                            masses_.as<double>(), userIndices_.as<std::uint32_t>(), units_, centre_.velocity,
                            result.positions.as<Vec3<Real>>(), result.velocities.as<Vec3<Real>>(),
                            result.accelerations.as<Vec3<Real>>(), result.potentials.as<Real>()});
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
    return concat(std::setprecision(3), "the closest bodies need steps of ", step,
                  ", which more Softening would lengthen");
  }

  /// Why the run cannot go on from `state`, the last that is sound. `body` has the fault.
  Error explainBreakdown(const State& state, std::int64_t body) const {
    const Buffer motions = device().download(state.buffers[MOTIONS]);
    const Buffer indices = device().download(userIndices_);
    std::int64_t partner = body;
    double nearest = infinity<double>;
    for (std::int64_t other = 0; other < sourceCount_; ++other) {
      const Vec3d offset = motions.as<Motion>()[other].position - motions.as<Motion>()[body].position;
      const double distance = std::hypot(offset.x, offset.y, offset.z);
      if (other == body || !(distance < nearest)) continue;
      nearest = distance;
      partner = other;
    }
    const auto [first, second] =
        std::minmax(indices.as<std::uint32_t>()[body], indices.as<std::uint32_t>()[partner]);
    const double reach =
        largestMagnitude(motions.as<Motion>()[body].position - forceCentreAt(state.elapsed).position);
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
                   ", or merge them with the Clean filter.");
    }
    return Error("", pair, " are ", nearest * units_.length, " apart, too close for the precision. ", soften,
                 orUseDouble(), ".");
  }

  Context& context_;
  const NBodySettings settings_;
  const std::int64_t count_;
  const BodyUnits units_;
  // In the solver's units and order:
  const double gravity_;
  const double totalMass_;
  const Motion centre_;
  std::int64_t sourceCount_ = 0;
  bool usesTree_ = false;
  std::unique_ptr<ForceSum<Field>> forceSum_;
  Buffer userIndices_;
  Buffer masses_;
  Buffer firstMotions_;

  std::optional<State> initial_;
  std::array<std::vector<char>, 2> firstOnHost_;
  BodyTotals firstTotals_{};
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
  return withField(settings, [&](const auto& field) {
    return NBodyWith<std::decay_t<decltype(field)>>::need(device, count, settings);
  });
}

std::unique_ptr<NBody> NBody::create(Context& context, const Bodies& bodies, const NBodySettings& settings) {
  return withField(settings, [&](const auto& field) -> std::unique_ptr<NBody> {
    return std::make_unique<NBodyWith<std::decay_t<decltype(field)>>>(context, bodies, settings);
  });
}

}  // namespace kinema
