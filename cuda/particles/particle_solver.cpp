#include "particles/particle_solver.h"

#include <algorithm>

#include "core/error.h"
#include "particles/particle_steps.h"
#include "particles/shape_seeds.h"

namespace kinema {
namespace {

/// A state's one buffer holds this rank's particles. The initial state has no buffer, since Timeline never
/// drops that state, and its particles can be created again from the seeds.
struct ParticleProgress {
  double beginOfLastInterval = 0;
  double cellsSinceSort = infinity<double>;
  std::int64_t particleCount = 0;
};

/// Fewer particles stay in the caches anyway.
constexpr std::int64_t fewestSorted = 1 << 15;

}  // namespace

ParticleSolver::ParticleSolver(Context& context, ParticleProblem problem,
                               std::unique_ptr<ParticleDomain> domain)
    : context_(context),
      problem_(std::move(problem)),
      domain_(std::move(domain)),
      owners_(context.ranks(), problem_.seedPoints ? problem_.seedPoints.bytes() / (3 * domain_->valueBytes())
                                                   : evenPart(problem_.seedCount, context.ranks()).count) {
  const double total =
      double(problem_.seedCount) * problem_.method.releasesBy(std::abs(problem_.method.duration));
  if (total > double(Particle<float>::mostIds)) {
    throw Error("The run would have ", total, " particles, and the limit is 1,073,741,824. Use fewer seeds.");
  }
}

State ParticleSolver::initialState() {
  State state;
  state.lastStep = std::min(planAfter(0).step, std::abs(problem_.method.duration));
  state.details = ParticleProgress();
  if (!problem_.seedPoints) problem_.seedPoints = seedsInShape(context_, *domain_, problem_, owners_.own());
  if (!problem_.star.arms.empty())
    problem_.seedPoints = starsFittedToCells(context_, *domain_, problem_, owners_);
  domain_->setSeeds(problem_.seedPoints, owners_.own());
  return state;
}

const EqualSteps& ParticleSolver::planAfter(double elapsed) {
  InputInterval interval = problem_.clock.intervalAfter(elapsed);
  // An instant on one of the input's time steps needs no other.
  if (problem_.method.duration == 0 && interval.weightAtBegin < 1e-6) interval.second = interval.first;
  if (plan_ && plan_->crosses(interval)) return *plan_;
  plan_.reset();
  domain_->enter(interval);
  const double step = chooseParticleStep(problem_, interval, domain_->scales(), domain_->walkSpread());
  return plan_.emplace(EqualSteps{interval, step});
}

double ParticleSolver::stepEnd(const State& state) {
  return planAfter(state.elapsed).endOfStepFrom(state.elapsed);
}

std::int64_t ParticleSolver::releases(const State& state) const {
  const ParticleMethod& method = problem_.method;
  return std::int64_t(method.releasesBy(std::min(state.elapsed, std::abs(method.duration))));
}

bool ParticleSolver::sorts(const State& state) const {
  return problem_.seedCount * releases(state) / context_.ranks().size() >= fewestSorted &&
         std::isfinite(domain_->cellsBetweenSorts());
}

// An estimate of how many cells away these steps read. It is no strict bound: the random walk has none, and
// a stage may overshoot into narrower cells.
double ParticleSolver::reachOf(int steps, double length) const {
  constexpr double deviations = 5;
  const double time = steps * length;
  return 2 + time * domain_->scales().speed + deviations * domain_->walkSpread() * std::sqrt(time);
}

State ParticleSolver::advance(const State& state, double limit) {
  const EqualSteps& plan = planAfter(state.elapsed);
  const double before = plan.stepsBefore(state.elapsed);
  const double releases = problem_.method.releasesBy(state.elapsed);
  int steps = 1;
  // Takes as many steps in one sweep as it can. New particles may be released only in the last of them.
  for (; steps < mostStepsPerSweep_; ++steps) {
    const double reached = plan.endOfSteps(before + steps);
    if (reached == plan.interval.end || problem_.method.releasesBy(reached) > releases ||
        plan.endOfSteps(before + steps + 1) > limit + stepSlack * plan.step / 2 ||
        (domain_->isDistributed() && reachOf(steps + 1, plan.step) > domain_->haloWidth()) ||
        (sorts(state) && steps * plan.step * domain_->scales().speed >= domain_->cellsBetweenSorts())) {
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

State ParticleSolver::partialStep(const State& state, double elapsed) {
  planAfter(state.elapsed);
  return singleStep(state, elapsed - state.elapsed, elapsed);
}

State ParticleSolver::singleStep(const State& state, double length, double end) {
  if (std::optional<State> next = tryStep(state, 1, length, end)) return *next;
  throw HaloTooNarrow{std::max(int(std::ceil(reachOf(1, length))), domain_->haloWidth() * 3 / 2 + 1)};
}

// Returns nothing if a particle reached past its rank's halo.
std::optional<State> ParticleSolver::tryStep(const State& state, int steps, double length, double end) {
  const EqualSteps plan = planAfter(state.elapsed);
  State next{end, state.steps + steps, plan.step, {}};
  auto progress = detailsOf<ParticleProgress>(state);
  progress.beginOfLastInterval = plan.interval.begin;
  ParticleSet from =
      state.buffers.empty() ? particlesOf(state) : ParticleSet{state.buffers.front(), progress.particleCount};
  const std::int64_t born = (releases(next) - releases(state)) * domain_->seedsHeld();
  ParticleSet set{allocateParticles(from.count + born), from.count};
  if (sorts(state) && progress.cellsSinceSort >= domain_->cellsBetweenSorts() && length == plan.step) {
    domain_->sort(from, set.particles);
    from = set;
    progress.cellsSinceSort = 0;
  }
  progress.cellsSinceSort += steps * length * domain_->scales().speed;
  domain_->sweep({int(plan.stepsBefore(state.elapsed)), steps, state.steps, plan.step, length},
                 from.particles, set);
  from = {};
  if (releases(next) > releases(state))
    set = domain_->release(set, releases(state), releases(next), next.elapsed, next.steps - 1, plan.step);
  if (domain_->takeWindowMiss()) return std::nullopt;
  set = domain_->migrated(set);
  next.buffers = {set.particles};
  progress.particleCount = set.count;
  next.details = progress;
  return next;
}

// A growing set of particles gets one of a few capacities, so that the pool can reuse its buffers.
Buffer ParticleSolver::allocateParticles(std::int64_t count) const {
  State end;
  end.elapsed = infinity<double>;
  std::int64_t room = domain_->isDistributed() ? roundedCapacity(count) : this->count(end);
  while (!domain_->isDistributed() && room / 2 >= count) room /= 2;
  return context_.device().pool().allocate(room * domain_->particleBytes());
}

// Also loads the input interval that led to the state, so that no later time step has to be read.
ParticleSet ParticleSolver::particlesOf(const State& state) {
  const auto& progress = detailsOf<ParticleProgress>(state);
  const double step = planAfter(progress.beginOfLastInterval).step;
  if (!state.buffers.empty()) return {state.buffers.front(), progress.particleCount};
  return domain_->release({allocateParticles(releases(state) * domain_->seedsHeld()), 0}, 0, releases(state),
                          state.elapsed, state.steps - 1, step);
}

ParticleSnapshot ParticleSolver::snapshot(const State& state) {
  return {*domain_, owners_, particlesOf(state), state.elapsed, count(state)};
}

}  // namespace kinema
