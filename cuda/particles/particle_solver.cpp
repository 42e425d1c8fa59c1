#include "particles/particle_solver.h"

#include <algorithm>

#include "core/algorithms/launch_limits.h"
#include "core/error.h"
#include "core/transfers.h"
#include "grid/kernels/launch.h"
#include "grid/windows/halo.h"
#include "particles/fluid_seeds.h"
#include "particles/output/lyapunov.h"
#include "particles/particle_back_end.h"
#include "particles/particle_sort.h"
#include "particles/particle_steps.h"
#include "particles/particle_sweep.h"

namespace kinema {
namespace {

/// A state's numbers. Its one buffer holds this rank's particles; the initial state has none, since Timeline
/// keeps it for good and the seeds say as much.
enum StateNumber { beginOfLastInterval, cellsSinceSort, particlesHere };

/// How far the fastest particle goes between sorts.
constexpr double cellsBetweenSorts = 48;
/// Fewer particles, or a smaller grid, stay in the caches anyway.
constexpr std::int64_t fewestSorted = 1 << 15;
constexpr std::int64_t smallestSortedGrid = 1 << 15;

/// In grid samples visited.
constexpr double shortStepWork = 8;
constexpr double generalStepWork = 64;
constexpr double adaptiveStepWork = 1024;

LatticePart partOf(const IndexBox& box) {
  return {{box.begin[0], box.begin[1], box.begin[2]}, {box.size(0), box.size(1), box.size(2)}};
}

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
  state.numbers = {0, infinity<double>, 0};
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

// In samples. It is no bound: the walk has none, and a stage may overshoot into narrower cells.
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
  // Only the last step may hold a birth.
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

// Gives nothing if a particle strayed from its rank's window.
template <class Real>
std::optional<State> ParticleSolver<Real>::tryStep(const State& state, int steps, double length, double end) {
  const EqualSteps plan = planAfter(state.elapsed);
  State next{end, state.steps + steps, plan.step, {}, state.numbers};
  next.numbers[beginOfLastInterval] = plan.interval.begin;
  ParticleSet from = state.buffers.empty()
                         ? particlesOf(state)
                         : ParticleSet{state.buffers.front(), std::int64_t(state.numbers[particlesHere])};
  ParticleSet set{allocateParticles(from.count + count(next) - count(state)), from.count};
  if (sorts(state) && state.numbers[cellsSinceSort] >= cellsBetweenSorts && length == plan.step) {
    sortParticles(context_, flow_.view(), from.particles.as<Particle<Real>>(), from.count,
                  set.particles.as<Particle<Real>>());
    from = set;
    next.numbers[cellsSinceSort] = 0;
  }
  next.numbers[cellsSinceSort] += steps * length * flow_.scales().speed;
  sweep(state, from.particles, set, steps, length);
  from = {};
  if (releases(next) > releases(state)) set = release(std::move(set), releases(state), next);
  if (flow_.takeLeftWindow()) return std::nullopt;
  set = migrated(set);
  next.buffers = {set.particles};
  next.numbers[particlesHere] = double(set.count);
  return next;
}

template <class Real>
void ParticleSolver<Real>::sweep(const State& state, const Buffer& from, const ParticleSet& to, int steps,
                                 double length) {
  const EqualSteps plan = planAfter(state.elapsed);
  const ParticleStepper<Real> general = stepper();
  const bool isAdaptive = general.tolerance > 0;
  ParticleSweep<Real> sweep{general,
                            from.as<Particle<Real>>(),
                            to.particles.as<Particle<Real>>(),
                            {flow_.texture(0), flow_.texture(1)},
                            !isAdaptive && !problem_.grid.isUneven(),
                            int(plan.stepsBefore(state.elapsed)),
                            steps,
                            state.steps,
                            plan.step,
                            Real(length),
                            Real(general.weightAtBegin),
                            Real(general.weightRate * plan.step),
                            Real(general.weightRate * length)};
  const bool isPlain = sweep.hasShortPath && !flow_.links() && !general.hasRandomWalk();
  const double stepWork = isAdaptive ? adaptiveStepWork : isPlain ? shortStepWork : generalStepWork;
  const double handicap = handicapOf(stepWork, length);
  for (int left = steps; left > 0; left -= sweep.stepCount) {
    sweep.stepCount = std::min(left, device::mostStepsPerLaunch(stepWork * handicap));
    launch(sweep, to.count, sweep.stepCount * stepWork, handicap);
    sweep.from = sweep.to;
    sweep.firstStep += sweep.stepCount;
    sweep.stepsBefore += sweep.stepCount;
  }
}

template <class Real>
void ParticleSolver<Real>::launch(const ParticleSweep<Real>& sweep, std::int64_t count, double work,
                                  double handicap) {
  withFlag(sweep.stepper.grid.texels[1] != nullptr, [&](auto unsteady) {
    if constexpr (hasKernels && std::is_same_v<Real, float>) {
      if (sweep.textures[0] != 0) {
        return device::forEachParticle(context_, count, SweepParticles<Real, false, unsteady, true>{sweep},
                                       work, handicap);
      }
    }
    withFlag(problem_.grid.isFlat(), [&](auto flat) {
      forEachParticle<true>(context_, count,
                            SweepParticles<Real, flat, decltype(unsteady)::value, false>{sweep}, work,
                            handicap);
    });
  });
}

// A step is divided as often as its error asks, and among solids into parts of under a cell.
template <class Real>
double ParticleSolver<Real>::handicapOf(double usualWork, double length) const {
  constexpr double partsPerCell = 4;
  constexpr double mostParts = ParticleStepper<Real>::mostSubsteps;
  const double cells = flow_.links() ? length * flow_.scales().speed : 0;
  const double parts = problem_.method.integrator == ParticleIntegrator::Rk45
                           ? mostParts
                           : std::min(mostParts, 1 + partsPerCell * cells);
  return device::launchHandicap(context_.device().traits(), std::is_same_v<Real, double>, usualWork,
                                parts * generalStepWork);
}

// A growing crowd takes few different sizes, so that the pool can reuse them.
template <class Real>
Buffer ParticleSolver<Real>::allocateParticles(std::int64_t count) const {
  if (isDistributed()) return context_.device().template allocate<Particle<Real>>(roomFor(count));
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

// The crowd has room for the new particles. They are planted at home, and move once they are with their
// cells.
template <class Real>
ParticleSet ParticleSolver<Real>::release(ParticleSet set, std::int64_t releasesBefore, const State& state) {
  const std::int64_t firstPlace = releasesBefore * owners_.own().count;
  const std::int64_t born = count(state) - firstPlace;
  forEachParticle(context_, born,
                  CreateParticles<Real>{flow_.view(), seeds(), std::uint32_t(firstPlace),
                                        set.particles.as<Particle<Real>>() + set.count},
                  generalStepWork);
  const std::int64_t skipped = isDistributed() ? 0 : set.count;
  set = migrated({set.particles, set.count + born});
  forEachParticle(context_, set.count - skipped,
                  ReleaseParticles<Real>{stepper(), set.particles.as<Particle<Real>>() + skipped,
                                         std::uint32_t(releasesBefore * problem_.seedCount), state.elapsed,
                                         state.steps - 1},
                  generalStepWork, handicapOf(generalStepWork, plan_.value().step));
  return set;
}

// Also makes current the interval that led to the state, which needs no later time step read.
template <class Real>
ParticleSet ParticleSolver<Real>::particlesOf(const State& state) {
  planAfter(state.numbers[beginOfLastInterval]);
  if (!state.buffers.empty()) return {state.buffers.front(), std::int64_t(state.numbers[particlesHere])};
  return release({allocateParticles(count(state)), 0}, 0, state);
}

template <class Real>
ParticleStepper<Real> ParticleSolver<Real>::stepper() const {
  constexpr double roundOff = 1e-6;  // of velocities that were stored in Single
  const ParticleMethod& method = problem_.method;
  const InputInterval& interval = plan_.value().interval;
  const bool changes = interval.first != interval.second;
  return {flow_.view(),
          tableauOf<Real>(method.integrator),
          Real(method.integrator == ParticleIntegrator::Rk45 ? method.tolerance : 0),
          Real(method.duration < 0 ? -1 : 1),
          Real(roundOff * flow_.scales().speed),
          interval.begin,
          interval.weightAtBegin,
          changes ? (1 - interval.weightAtBegin) / (interval.end - interval.begin) : 0,
          walkSpread(problem_).template as<Real>(),
          method.randomSeed,
          std::uint32_t(problem_.seedCount),
          method.injectionInterval};
}

template <class Real>
Seeds<Real> ParticleSolver<Real>::seeds() const {
  return {problem_.placement, problem_.seedPoints.template as<Vec3<Real>>(),
          problem_.seedLattice.value_or(SeedLattice{}), owners_.own()};
}

template <class Real>
ParticleView<Real> ParticleSolver<Real>::viewOf(const State& state, const Buffer& particles) const {
  return {stepper(), seeds(), particles.as<Particle<Real>>(), state.elapsed};
}

// The columns are on the device, and were written by outputPlace.
template <class Real>
std::vector<Buffer> ParticleSolver<Real>::atHome(const ParticleSet& set,
                                                 std::vector<SeedOwners::Column> columns) const {
  std::vector<Buffer> tuples;
  tuples.reserve(columns.size());
  for (SeedOwners::Column& column : columns)
    tuples.push_back(column.tuples = readableOnHost(context_.device(), column.tuples));
  if (!isDistributed()) return tuples;
  const Buffer particles = readableOnHost(context_.device(), set.particles);
  std::vector<std::uint32_t> ids(set.count);
  for (std::int64_t n = 0; n < set.count; ++n) ids[n] = particles.as<Particle<Real>>()[n].id();
  return owners_.send(ids, columns);
}

// A position is found from the seed, which is at home.
template <class Real>
ParticlePositions ParticleSolver<Real>::positions(const State& state, bool withLaps) {
  Device& device = context_.device();
  const ParticleSet set = particlesOf(state);
  const Buffer particles =
      isDistributed()
          ? readableOnDevice(device, atHome(set, {{set.particles, sizeof(Particle<Real>)}}).front())
          : set.particles;
  const Buffer points = device.allocate<Vec3<Real>>(count(state));
  const Buffer laps = withLaps ? device.allocate<std::uint32_t>(count(state)) : Buffer();
  forEachParticle(
      context_, count(state),
      ExportPositions<Real>{viewOf(state, particles), points.as<Vec3<Real>>(), laps.as<std::uint32_t>()});
  return {readableOnHost(device, points), withLaps ? readableOnHost(device, laps) : Buffer()};
}

template <class Real>
ParticleMotion ParticleSolver<Real>::motion(const State& state) {
  Device& device = context_.device();
  const ParticleSet set = particlesOf(state);
  const Buffer velocities = device.allocate<Vec3<Real>>(set.count);
  const Buffer ages = device.allocate<Real>(set.count);
  const Buffer statuses = device.allocate<ParticleStatus>(set.count);
  forEachParticle(context_, set.count,
                  ExportMotion<Real>{viewOf(state, set.particles), velocities.as<Vec3<Real>>(),
                                     ages.as<Real>(), statuses.as<ParticleStatus>()});
  const std::vector<Buffer> shown = atHome(
      set, {{velocities, sizeof(Vec3<Real>)}, {ages, sizeof(Real)}, {statuses, sizeof(ParticleStatus)}});
  return {shown[0], shown[1], shown[2]};
}

template <class Real>
Buffer ParticleSolver<Real>::sample(const State& state, const std::vector<Buffer>& planes) {
  const ParticleSet set = particlesOf(state);
  const auto components = int(planes.size());
  const Buffer tuples = context_.device().template allocate<Real>(set.count * components);
  for (int c = 0; c < components; ++c) {
    forEachParticle(context_, set.count,
                    SampleAtParticles<Real>{flow_.view(), set.particles.as<Particle<Real>>(),
                                            planes[c].as<Real>(), tuples.as<Real>() + c, components});
  }
  return atHome(set, {{tuples, components * sizeof(Real)}}).front();
}

template <class Real>
LyapunovField ParticleSolver<Real>::lyapunovField(const State& state, const IndexBox& part) {
  Device& device = context_.device();
  const ParticleSet set = particlesOf(state);
  const SeedLattice lattice = seeds().lattice;
  const IndexBox held =
      part.isEmpty() ? part
                     : part.grownBy(1).overlap({{}, {lattice.size[0], lattice.size[1], lattice.size[2]}});
  const Buffer ordered =
      isDistributed() ? fetchParticles<Real>(context_, lattice, set, held) : allocateParticles(set.count);
  if (!isDistributed()) {
    forEachParticle(context_, set.count,
                    OrderById<Real>{set.particles.as<Particle<Real>>(), ordered.as<Particle<Real>>()});
  }
  const Buffer exponents = device.allocate<Real>(part.count());
  const Buffer flowMap = device.allocate<Vec3<Real>>(part.count());
  const Buffer statuses = device.allocate<ParticleStatus>(part.count());
  const Buffer valid = device.allocate<std::uint8_t>(part.count());
  forEachParticle(context_, part.count(),
                  FindLyapunovExponents<Real>{viewOf(state, ordered), partOf(held), partOf(part),
                                              exponents.as<Real>(), flowMap.as<Vec3<Real>>(),
                                              statuses.as<ParticleStatus>(), valid.as<std::uint8_t>()},
                  generalStepWork);
  return {readableOnHost(device, exponents), readableOnHost(device, flowMap),
          readableOnHost(device, statuses), readableOnHost(device, valid)};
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
