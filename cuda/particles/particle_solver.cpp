#include "particles/particle_solver.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/algorithms/launch_limits.h"
#include "core/error.h"
#include "grid/windows/halo.h"
#include "particles/grid/fluid_seeds.h"
#include "particles/grid/particle_sort.h"
#include "particles/grid/particle_sweep.h"
#include "particles/particle_steps.h"

namespace kinema {
namespace {

/// A state's one buffer holds this rank's particles. The initial state has no buffer, since Timeline never
/// drops that state, and its particles can be created again from the seeds.
struct ParticleProgress {
  double beginOfLastInterval = 0;
  double cellsSinceSort = infinity<double>;
  std::int64_t particleCount = 0;
};

/// How far the fastest particle goes between sorts.
constexpr double cellsBetweenSorts = 48;
/// Fewer particles, or a smaller grid, stay in the caches anyway.
constexpr std::int64_t fewestSorted = 1 << 15;
constexpr std::int64_t smallestSortedGrid = 1 << 15;

/// The cost of one step, in grid samples visited (see ItemCost).
constexpr double shortStepWork = 8;
constexpr double generalStepWork = 64;
constexpr double adaptiveStepWork = 1024;

}  // namespace

template <class Real>
ParticleSolver<Real>::ParticleSolver(Context& context, ParticleProblem problem)
    : context_(context),
      problem_(std::move(problem)),
      owners_(context.ranks(), problem_.seedPoints ? problem_.seedPoints.bytes() / sizeof(Vec3<Real>)
                                                   : evenPart(problem_.seedCount, context.ranks()).count),
      flow_(context, problem_.grid, problem_.medium,
            problem_.method.wantsHardware && problem_.method.integrator != ParticleIntegrator::Rk45) {
  const double total =
      double(problem_.seedCount) * problem_.method.releasesBy(std::abs(problem_.method.duration));
  if (total > double(Particle<Real>::mostIds)) {
    throw Error("The run would have ", total, " particles, and the limit is 1,073,741,824. Use fewer seeds.");
  }
}

template <class Real>
State ParticleSolver<Real>::initialState() {
  State state;
  state.lastStep = std::min(planAfter(0).step, std::abs(problem_.method.duration));
  state.details = ParticleProgress();
  if (!problem_.seedPoints && !problem_.seedLattice) {
    problem_.seedPoints = seedsFillingFluid<Real>(context_, problem_, owners_.own(), flow_.links());
  }
  return state;
}

template <class Real>
const EqualSteps& ParticleSolver<Real>::planAfter(double elapsed) {
  const InputInterval interval = problem_.clock.intervalAfter(elapsed);
  if (plan_ && plan_->crosses(interval)) return *plan_;
  plan_.reset();
  flow_.enter(interval);
  const double step = chooseParticleStep(problem_, interval, flow_.scales());
  return plan_.emplace(EqualSteps{interval, step});
}

template <class Real>
double ParticleSolver<Real>::stepEnd(const State& state) {
  return planAfter(state.elapsed).endOfStepFrom(state.elapsed);
}

template <class Real>
std::int64_t ParticleSolver<Real>::releases(const State& state) const {
  const ParticleMethod& method = problem_.method;
  return std::int64_t(method.releasesBy(std::min(state.elapsed, std::abs(method.duration))));
}

template <class Real>
std::int64_t ParticleSolver<Real>::count(const State& state) const {
  return owners_.own().count * releases(state);
}

template <class Real>
bool ParticleSolver<Real>::sorts(const State& state) const {
  const int ranks = context_.ranks().size();
  return problem_.seedCount * releases(state) / ranks >= fewestSorted &&
         problem_.grid.wholeBox().count() / ranks >= smallestSortedGrid;
}

// An estimate of how many samples away these steps read. It is no strict bound: the random walk has none, and
// a stage may overshoot into narrower cells.
template <class Real>
double ParticleSolver<Real>::reachOf(int steps, double length) const {
  constexpr double deviations = 5;
  const double time = steps * length;
  return 2 + time * flow_.scales().speed +
         deviations * largestMagnitude(walkSpread(problem_)) * std::sqrt(time);
}

template <class Real>
State ParticleSolver<Real>::advance(const State& state, double limit) {
  const EqualSteps& plan = planAfter(state.elapsed);
  const double before = plan.stepsBefore(state.elapsed);
  const double releases = problem_.method.releasesBy(state.elapsed);
  int steps = 1;
  // Takes as many steps in one sweep as it can. New particles may be released only in the last of them.
  for (; steps < mostStepsPerSweep_; ++steps) {
    const double reached = plan.endOfSteps(before + steps);
    if (reached == plan.interval.end || problem_.method.releasesBy(reached) > releases ||
        plan.endOfSteps(before + steps + 1) > limit + stepSlack * plan.step / 2 ||
        (isDistributed() && reachOf(steps + 1, plan.step) > problem_.grid.halo->partition().haloWidth()) ||
        (sorts(state) && steps * plan.step * flow_.scales().speed >= cellsBetweenSorts)) {
      break;
    }
  }
  const double length = plan.step;
  const double endOfFirst = plan.endOfSteps(before + 1);
  if (steps > 1) {
    if (std::optional<State> next = tryStep(state, steps, length, plan.endOfSteps(before + steps)))
      return *next;
    mostStepsPerSweep_ = steps / 2;
  }
  return singleStep(state, length, endOfFirst);
}

template <class Real>
State ParticleSolver<Real>::partialStep(const State& state, double elapsed) {
  planAfter(state.elapsed);
  return singleStep(state, elapsed - state.elapsed, elapsed);
}

template <class Real>
State ParticleSolver<Real>::singleStep(const State& state, double length, double end) {
  if (std::optional<State> next = tryStep(state, 1, length, end)) return *next;
  throw HaloTooNarrow{
      std::max(int(std::ceil(reachOf(1, length))), problem_.grid.halo->partition().haloWidth() * 3 / 2 + 1)};
}

// Returns nothing if a particle needed a sample outside its rank's window.
template <class Real>
std::optional<State> ParticleSolver<Real>::tryStep(const State& state, int steps, double length, double end) {
  const EqualSteps plan = planAfter(state.elapsed);
  State next{end, state.steps + steps, plan.step, {}};
  auto progress = detailsOf<ParticleProgress>(state);
  progress.beginOfLastInterval = plan.interval.begin;
  ParticleSet from =
      state.buffers.empty() ? particlesOf(state) : ParticleSet{state.buffers.front(), progress.particleCount};
  ParticleSet set{allocateParticles(from.count + count(next) - count(state)), from.count};
  if (sorts(state) && progress.cellsSinceSort >= cellsBetweenSorts && length == plan.step) {
    sortParticles(context_, flow_.view(), from.particles.as<Particle<Real>>(), from.count,
                  set.particles.as<Particle<Real>>());
    from = set;
    progress.cellsSinceSort = 0;
  }
  progress.cellsSinceSort += steps * length * flow_.scales().speed;
  sweep(state, from.particles, set, steps, length);
  from = {};
  if (releases(next) > releases(state)) set = release(std::move(set), releases(state), next);
  if (flow_.takeWindowMiss()) return std::nullopt;
  set = migrated(set);
  next.buffers = {set.particles};
  progress.particleCount = set.count;
  next.details = progress;
  return next;
}

template <class Real>
void ParticleSolver<Real>::sweep(const State& state, const Buffer& from, const ParticleSet& to, int steps,
                                 double length) {
  const EqualSteps plan = planAfter(state.elapsed);
  ParticleSweep<Real> sweep{};
  sweep.stepper = stepper();
  const FlowClock<Real>& clock = sweep.stepper.clock;
  const bool isAdaptive = sweep.stepper.tolerance > 0;
  sweep.from = from.as<Particle<Real>>();
  sweep.to = to.particles.as<Particle<Real>>();
  sweep.textures[0] = flow_.texture(0);
  sweep.textures[1] = flow_.texture(1);
  sweep.hasShortPath = !isAdaptive && !problem_.grid.isUneven();
  sweep.firstStep = int(plan.stepsBefore(state.elapsed));
  sweep.stepsBefore = state.steps;
  sweep.wholeStep = plan.step;
  sweep.length = Real(length);
  sweep.firstWeight = Real(clock.weightAtBegin);
  sweep.weightPerStep = Real(clock.weightRate * plan.step);
  sweep.weightPerLength = Real(clock.weightRate * length);
  const bool isPlain = sweep.hasShortPath && !flow_.links() && !sweep.stepper.motion.hasRandomWalk();
  const double stepWork = isAdaptive ? adaptiveStepWork : isPlain ? shortStepWork : generalStepWork;
  const double costFactor = costFactorOf(stepWork, length);
  for (int left = steps; left > 0; left -= sweep.stepCount) {
    sweep.stepCount = std::min(left, device::mostStepsPerLaunch(stepWork * costFactor));
    sweepParticles(context_, sweep, problem_.grid.isFlat(), to.count,
                   {sweep.stepCount * stepWork, costFactor});
    sweep.from = sweep.to;
    sweep.firstStep += sweep.stepCount;
    sweep.stepsBefore += sweep.stepCount;
  }
}

// For the worst case: RK45 divides a step as often as its error requires, and among solids a step is divided
// into parts of under a cell.
template <class Real>
double ParticleSolver<Real>::costFactorOf(double usualWork, double length) const {
  constexpr double partsPerCell = 4;
  constexpr double mostParts = mostSubsteps;
  const double cells = flow_.links() ? length * flow_.scales().speed : 0;
  const double parts = problem_.method.integrator == ParticleIntegrator::Rk45
                           ? mostParts
                           : std::min(mostParts, 1 + partsPerCell * cells);
  return device::launchCostFactor(context_.device().traits(), std::is_same_v<Real, double>, usualWork,
                                  parts * generalStepWork);
}

// A growing set of particles gets one of a few capacities, so that the pool can reuse its buffers.
template <class Real>
Buffer ParticleSolver<Real>::allocateParticles(std::int64_t count) const {
  if (isDistributed()) return context_.device().template allocate<Particle<Real>>(roundedCapacity(count));
  State end;
  end.elapsed = infinity<double>;
  std::int64_t room = this->count(end);
  while (room / 2 >= count) room /= 2;
  return context_.device().template allocate<Particle<Real>>(room);
}

template <class Real>
ParticleSet ParticleSolver<Real>::migrated(const ParticleSet& set) const {
  return isDistributed() ? migrate(context_, problem_.grid.halo->partition(), flow_.view(), set) : set;
}

// The set has room for the new particles. Each starts on the rank that holds its seed, then migrates to the
// rank that owns its cell, and only there takes its first step.
template <class Real>
ParticleSet ParticleSolver<Real>::release(ParticleSet set, std::int64_t releasesBefore, const State& state) {
  const std::int64_t firstPlace = releasesBefore * owners_.own().count;
  const std::int64_t born = count(state) - firstPlace;
  forEachItem(context_, born,
              CreateParticles<Real>{flow_.view(), seeds(), std::uint32_t(firstPlace),
                                    set.particles.as<Particle<Real>>() + set.count},
              {generalStepWork});
  const std::int64_t skipped = isDistributed() ? 0 : set.count;
  set = migrated({set.particles, set.count + born});
  forEachItem(context_, set.count - skipped,
              ReleaseParticles<Real>{stepper(), set.particles.as<Particle<Real>>() + skipped,
                                     std::uint32_t(releasesBefore * problem_.seedCount), state.elapsed,
                                     state.steps - 1},
              {generalStepWork, costFactorOf(generalStepWork, plan_.value().step)});
  return set;
}

// Also loads the input interval that led to the state, so that no later time step has to be read.
template <class Real>
ParticleSet ParticleSolver<Real>::particlesOf(const State& state) {
  const auto& progress = detailsOf<ParticleProgress>(state);
  planAfter(progress.beginOfLastInterval);
  if (!state.buffers.empty()) return {state.buffers.front(), progress.particleCount};
  return release({allocateParticles(count(state)), 0}, 0, state);
}

template <class Real>
GridStepper<Real> ParticleSolver<Real>::stepper() const {
  constexpr double roundOff = 1e-6;  // of velocities that were stored in Single
  const ParticleMethod& method = problem_.method;
  const InputInterval& interval = plan_.value().interval;
  const bool changes = interval.first != interval.second;
  GridStepper<Real> made{};
  made.flow = flow_.view();
  made.motion.tableau = tableauOf<Real>(method.integrator);
  made.motion.direction = method.duration < 0 ? -1 : 1;
  made.motion.spread = walkSpread(problem_).template as<Real>();
  made.motion.randomSeed = method.randomSeed;
  made.clock.intervalBegin = interval.begin;
  made.clock.weightAtBegin = interval.weightAtBegin;
  made.clock.weightRate = changes ? (1 - interval.weightAtBegin) / (interval.end - interval.begin) : 0;
  made.releases = {std::uint32_t(problem_.seedCount), method.injectionInterval};
  made.tolerance = Real(method.integrator == ParticleIntegrator::Rk45 ? method.tolerance : 0);
  made.stillSpeed = Real(roundOff * flow_.scales().speed);
  return made;
}

template <class Real>
Seeds<Real> ParticleSolver<Real>::seeds() const {
  return {problem_.placement, problem_.seedPoints.template as<Vec3<Real>>(),
          problem_.seedLattice.value_or(SeedLattice{}), owners_.own()};
}

template <class Real>
ParticleSnapshot<Real> ParticleSolver<Real>::snapshot(const State& state) {
  const ParticleSet set = particlesOf(state);
  const ParticleView<Real> view{stepper(), seeds(), set.particles.as<Particle<Real>>(), state.elapsed};
  return {context_, owners_, set, view, count(state), isDistributed()};
}

template <class Real>
std::string ParticleSolver<Real>::interpolation() const {
  if (!problem_.method.wantsHardware) return "Exact";
  const char* obstacle = problem_.method.integrator == ParticleIntegrator::Rk45
                             ? "RK45 would take the hardware's rounding for error"
                             : flow_.obstacleToHardware();
  return obstacle == nullptr ? "Hardware" : std::string("Exact, because ") + obstacle;
}

template class ParticleSolver<float>;
template class ParticleSolver<double>;

}  // namespace kinema
