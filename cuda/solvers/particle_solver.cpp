#include "solvers/particle_solver.h"

#include <algorithm>

#include "math/lyapunov.h"
#include "math/particle_sweep.h"
#include "runtime/error.h"
#include "solvers/back_end.h"
#include "solvers/fluid_seeds.h"
#include "solvers/particle_back_end.h"
#include "solvers/particle_sort.h"
#include "solvers/particle_steps.h"

namespace kinema {
namespace {

/// A state's numbers. Its one buffer holds the particles; the initial state has none, since Timeline keeps
/// it for good and the seeds say as much.
enum StateNumber { beginOfLastInterval, cellsSinceSort };

constexpr int mostStepsASweep = 64;
/// How far the fastest particle goes between sorts.
constexpr double cellsBetweenSorts = 48;
/// Fewer particles, or a smaller grid, stay in the caches anyway.
constexpr std::int64_t fewestSorted = 1 << 15;
constexpr std::int64_t smallestSortedGrid = 1 << 15;

/// In grid samples visited.
constexpr double shortStepWork = 8;
constexpr double generalStepWork = 64;
constexpr double adaptiveStepWork = 1024;

}  // namespace

template <class Real>
ParticleSolver<Real>::ParticleSolver(Context& context, ParticleProblem problem)
    : context_(context),
      problem_(std::move(problem)),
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
  state.numbers = {0, infinity<double>};
  if (!problem_.seedPoints && !problem_.seedLattice) {
    problem_.seedPoints = seedsFillingFluid<Real>(context_, problem_, flow_.links());
  }
  return state;
}

template <class Real>
const typename ParticleSolver<Real>::Plan& ParticleSolver<Real>::planAfter(double elapsed) {
  const InputInterval interval = problem_.clock.intervalAfter(elapsed);
  if (plan_ && plan_->interval.begin == interval.begin && plan_->interval.end == interval.end) return *plan_;
  plan_.reset();
  flow_.enter(interval);
  const double step =
      chooseParticleStep(problem_, interval, {flow_.speed(), flow_.shear(), bool(flow_.links())});
  return plan_.emplace(Plan{interval, step});
}

template <class Real>
double ParticleSolver<Real>::stepEnd(const State& state) {
  const Plan& plan = planAfter(state.elapsed);
  return plan.endOfSteps(plan.stepsBefore(state.elapsed) + 1);
}

template <class Real>
std::int64_t ParticleSolver<Real>::count(const State& state) const {
  const ParticleMethod& method = problem_.method;
  return problem_.seedCount *
         std::int64_t(method.releasesBy(std::min(state.elapsed, std::abs(method.duration))));
}

template <class Real>
bool ParticleSolver<Real>::sorts(const State& state) const {
  return count(state) >= fewestSorted && problem_.grid.count() >= smallestSortedGrid;
}

template <class Real>
State ParticleSolver<Real>::advance(const State& state, double limit) {
  const Plan& plan = planAfter(state.elapsed);
  const int before = plan.stepsBefore(state.elapsed);
  const double releases = problem_.method.releasesBy(state.elapsed);
  int steps = 1;
  // Only the last step may hold a birth.
  for (; steps < mostStepsASweep; ++steps) {
    const double reached = plan.endOfSteps(before + steps);
    if (reached == plan.interval.end || problem_.method.releasesBy(reached) > releases ||
        plan.endOfSteps(before + steps + 1) > limit + stepSlack * plan.step / 2 ||
        (sorts(state) && steps * plan.step * flow_.speed() >= cellsBetweenSorts)) {
      break;
    }
  }
  return step(state, steps, plan.step, plan.endOfSteps(before + steps));
}

template <class Real>
State ParticleSolver<Real>::partialStep(const State& state, double elapsed) {
  planAfter(state.elapsed);
  return step(state, 1, elapsed - state.elapsed, elapsed);
}

template <class Real>
State ParticleSolver<Real>::step(const State& state, int steps, double length, double end) {
  const Plan plan = planAfter(state.elapsed);
  State next{end, state.steps + steps, plan.step, {}, state.numbers};
  next.numbers[beginOfLastInterval] = plan.interval.begin;
  const Buffer particles = next.buffers.emplace_back(allocateParticles(count(next)));
  Buffer from = state.buffers.empty() ? particlesOf(state) : state.buffers.front();
  if (sorts(state) && state.numbers[cellsSinceSort] >= cellsBetweenSorts && length == plan.step) {
    sortParticles(context_, flow_.view(), from.as<Particle<Real>>(), count(state),
                  particles.as<Particle<Real>>());
    from = particles;
    next.numbers[cellsSinceSort] = 0;
  }
  next.numbers[cellsSinceSort] += steps * length * flow_.speed();
  sweep(state, from, particles, steps, length);
  release(particles, count(state), next);
  return next;
}

template <class Real>
void ParticleSolver<Real>::sweep(const State& state, const Buffer& from, const Buffer& to, int steps,
                                 double length) {
  const Plan plan = planAfter(state.elapsed);
  const ParticleStepper<Real> general = stepper();
  const bool isAdaptive = general.tolerance > 0;
  const ParticleSweep<Real> sweep{general,
                                  from.as<Particle<Real>>(),
                                  to.as<Particle<Real>>(),
                                  {flow_.texture(0), flow_.texture(1)},
                                  !isAdaptive && !problem_.grid.isUneven(),
                                  plan.stepsBefore(state.elapsed),
                                  steps,
                                  state.steps,
                                  plan.step,
                                  Real(length),
                                  Real(general.weightAtBegin),
                                  Real(general.weightRate * plan.step),
                                  Real(general.weightRate * length)};
  const bool isPlain = sweep.hasShortPath && !flow_.links() && !general.wanders();
  const double work = steps * (isAdaptive ? adaptiveStepWork : isPlain ? shortStepWork : generalStepWork);
  withFlag(general.grid.texels[1] != nullptr, [&](auto unsteady) {
#ifdef KINEMA_WITH_CUDA
    if constexpr (std::is_same_v<Real, float>) {
      if (sweep.textures[0] != 0) {
        return device::forEachParticle(context_, count(state),
                                       SweepParticles<Real, false, unsteady, true>{sweep}, work);
      }
    }
#endif
    withFlag(problem_.grid.isFlat(), [&](auto flat) {
      forEachParticle<true>(context_, count(state),
                            SweepParticles<Real, flat, decltype(unsteady)::value, false>{sweep}, work);
    });
  });
}

// A growing crowd takes few different sizes, so that the pool can reuse them.
template <class Real>
Buffer ParticleSolver<Real>::allocateParticles(std::int64_t count) const {
  State end;
  end.elapsed = infinity<double>;
  std::int64_t room = this->count(end);
  while (room / 2 >= count) room /= 2;
  return context_.device().template allocate<Particle<Real>>(room);
}

template <class Real>
void ParticleSolver<Real>::release(const Buffer& particles, std::int64_t firstId, const State& state) {
  forEachParticle(context_, count(state) - firstId,
                  ReleaseParticles<Real>{stepper(), seeds(), particles.as<Particle<Real>>(),
                                         std::uint32_t(firstId), state.elapsed, state.steps - 1},
                  generalStepWork);
}

// Also makes current the interval that led to the state, which needs no later time step read.
template <class Real>
Buffer ParticleSolver<Real>::particlesOf(const State& state) {
  planAfter(state.numbers[beginOfLastInterval]);
  if (!state.buffers.empty()) return state.buffers.front();
  Buffer particles = allocateParticles(count(state));
  release(particles, 0, state);
  return particles;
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
          Real(roundOff * flow_.speed()),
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
          problem_.seedLattice.value_or(SeedLattice{})};
}

template <class Real>
ParticleView<Real> ParticleSolver<Real>::viewOf(const State& state, const Buffer& particles) const {
  return {stepper(), seeds(), particles.as<Particle<Real>>(), state.elapsed};
}

template <class Real>
ParticlePositions ParticleSolver<Real>::positions(const State& state, bool withLaps) {
  Device& device = context_.device();
  const Buffer particles = particlesOf(state);
  const Buffer points = device.allocate<Vec3<Real>>(count(state));
  const Buffer laps = withLaps ? device.allocate<std::uint32_t>(count(state)) : Buffer();
  forEachParticle(
      context_, count(state),
      ExportPositions<Real>{viewOf(state, particles), points.as<Vec3<Real>>(), laps.as<std::uint32_t>()});
  return {onHost(points), withLaps ? onHost(laps) : Buffer()};
}

template <class Real>
ParticleMotion ParticleSolver<Real>::motion(const State& state) {
  Device& device = context_.device();
  const Buffer particles = particlesOf(state);
  const Buffer velocities = device.allocate<Vec3<Real>>(count(state));
  const Buffer ages = device.allocate<Real>(count(state));
  const Buffer statuses = device.allocate<ParticleStatus>(count(state));
  forEachParticle(context_, count(state),
                  ExportMotion<Real>{viewOf(state, particles), velocities.as<Vec3<Real>>(), ages.as<Real>(),
                                     statuses.as<ParticleStatus>()});
  return {onHost(velocities), onHost(ages), onHost(statuses)};
}

template <class Real>
Buffer ParticleSolver<Real>::sample(const State& state, const std::vector<Buffer>& planes) {
  const Buffer particles = particlesOf(state);
  const auto components = int(planes.size());
  const Buffer tuples = context_.device().template allocate<Real>(count(state) * components);
  for (int c = 0; c < components; ++c) {
    forEachParticle(context_, count(state),
                    SampleAtParticles<Real>{flow_.view(), particles.as<Particle<Real>>(),
                                            planes[c].as<Real>(), tuples.as<Real>() + c, components});
  }
  return onHost(tuples);
}

template <class Real>
LyapunovField ParticleSolver<Real>::lyapunovField(const State& state) {
  Device& device = context_.device();
  const Buffer particles = particlesOf(state);
  const Buffer ordered = allocateParticles(count(state));
  forEachParticle(context_, count(state),
                  OrderById<Real>{particles.as<Particle<Real>>(), ordered.as<Particle<Real>>()});
  const Buffer exponents = device.allocate<Real>(count(state));
  const Buffer flowMap = device.allocate<Vec3<Real>>(count(state));
  const Buffer statuses = device.allocate<ParticleStatus>(count(state));
  const Buffer valid = device.allocate<std::uint8_t>(count(state));
  forEachParticle(
      context_, count(state),
      FindLyapunovExponents<Real>{viewOf(state, ordered), exponents.as<Real>(), flowMap.as<Vec3<Real>>(),
                                  statuses.as<ParticleStatus>(), valid.as<std::uint8_t>()},
      generalStepWork);
  return {onHost(exponents), onHost(flowMap), onHost(statuses), onHost(valid)};
}

template <class Real>
Buffer ParticleSolver<Real>::onHost(const Buffer& fresh) const {
  return context_.device().isGpu() ? context_.device().download(fresh) : fresh;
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
