#include "particles/particle_solver.h"

#include <algorithm>

#include "core/error.h"
#include "particles/column_moves.h"
#include "particles/particle_steps.h"
#include "particles/shape_seeds.h"

namespace kinema {
namespace {

/// A state's buffers hold this rank's particles, and what they carry. The initial state has none, since
/// Timeline never drops that state, and its particles can be created again from the seeds.
struct ParticleProgress {
  double beginOfLastInterval = 0;
  double cellsSinceSort = infinity<double>;
  std::int64_t particleCount = 0;
  PhysicsRecord record{};
};

/// Fewer particles stay in the caches anyway.
constexpr std::int64_t fewestSorted = 1 << 15;

ParticleSet tailOf(ParticleSet set, std::int64_t skipped, std::size_t particleBytes) {
  set.count -= skipped;
  set.particles = set.particles.part(skipped * particleBytes, set.count * particleBytes);
  for (ParticleColumn& column : set.carried)
    column.tuples = column.tuples.part(skipped * column.tupleBytes, set.count * column.tupleBytes);
  return set;
}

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
  if (problem_.needsPhysics()) physics_ = domain_->makePhysics(problem_);
  if (const auto& inertia = problem_.physics.inertia; inertia && problem_.method.duration > 0)
    slip_ = fastestSlip(*inertia, domain_->cellsPerLength(), problem_.method.duration);
}

State ParticleSolver::initialState() {
  State state;
  state.lastStep = std::min(planAfter(0).step, std::abs(problem_.method.duration));
  state.details = ParticleProgress();
  if (!problem_.seedPoints) problem_.seedPoints = seedsInShape(context_, *domain_, problem_, owners_.own());
  if (!problem_.star.arms.empty())
    problem_.seedPoints = starsFittedToCells(context_, *domain_, problem_, owners_);
  domain_->setSeeds(problem_.seedPoints, owners_.own());
  if (physics_) physics_->setSeeds(problem_.seedPoints, owners_.own());
  return state;
}

const EqualSteps& ParticleSolver::planAfter(double elapsed) {
  InputInterval interval = problem_.clock.intervalAfter(elapsed);
  // An instant on one of the input's time steps needs no other.
  if (problem_.method.duration == 0 && interval.weightAtBegin < 1e-6) interval.second = interval.first;
  const InputInterval stretch = narrowed(interval, problem_.physics, elapsed);
  if (plan_ && plan_->crosses(stretch)) return *plan_;
  plan_.reset();
  domain_->enter(interval);
  if (physics_) physics_->enter(elapsed);
  const FlowScales scales = physics_ ? physics_->scales() : domain_->scales();
  speed_ = scales.speed + slip_;
  spread_ = physics_ ? physics_->walkSpread() : 0;
  return plan_.emplace(EqualSteps{stretch, chooseParticleStep(problem_, stretch, scales, spread_, slip_)});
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
  return 2 + time * speed_ + deviations * spread_ * std::sqrt(time);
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
        (sorts(state) && steps * plan.step * speed_ >= domain_->cellsBetweenSorts())) {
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

ParticleSet ParticleSolver::sorted(const ParticleSet& from, const ParticleSet& to) {
  const Buffer order = domain_->sort(from, to.particles);
  for (std::size_t n = 0; n < from.carried.size(); ++n)
    gatherTuples(context_, from.carried[n], order, from.count, to.carried[n].tuples);
  return to;
}

// The new particles were born in the `last` step, and move from their births to its end.
ParticleSet ParticleSolver::withReleases(const ParticleSet& set, std::int64_t first, std::int64_t end,
                                         const StepRange& last) {
  ParticleSet all = domain_->release(set, first, end);
  const std::int64_t skipped = domain_->isDistributed() ? 0 : set.count;
  if (!physics_) {
    domain_->catchUp(all, skipped, first, last.begin + last.length, last.whole);
  } else if (last.length > 0) {
    const ParticleSet born = tailOf(all, skipped, domain_->particleBytes());
    physics_->sweep(last, born, born, first);
  }
  return all;
}

// Returns nothing if a particle reached past its rank's halo.
std::optional<State> ParticleSolver::tryStep(const State& state, int steps, double length, double end) {
  const EqualSteps plan = planAfter(state.elapsed);
  State next{end, state.steps + steps, plan.step, {}};
  auto progress = detailsOf<ParticleProgress>(state);
  progress.beginOfLastInterval = plan.interval.begin;
  ParticleSet from = state.buffers.empty() ? particlesOf(state) : heldIn(state);
  // A sphere's velocity takes the room of the seeds' places.
  if (problem_.physics.inertia && problem_.method.injectionInterval == 0) domain_->dropLocatedSeeds();
  const std::int64_t born = (releases(next) - releases(state)) * domain_->seedsHeld();
  ParticleSet set = allocateParticles(from.count + born);
  set.count = from.count;
  if (sorts(state) && progress.cellsSinceSort >= domain_->cellsBetweenSorts() && length == plan.step) {
    from = sorted(from, set);
    progress.cellsSinceSort = 0;
  }
  progress.cellsSinceSort += steps * length * speed_;
  const StepRange range{
      plan.interval.begin, int(plan.stepsBefore(state.elapsed)), steps, state.steps, plan.step, length};
  if (physics_) {
    physics_->forgetSweeps();
    physics_->sweep(range, from, set, 0);
  } else {
    domain_->sweep(range, from.particles, set);
  }
  from = {};
  if (releases(next) > releases(state))
    set = withReleases(set, releases(state), releases(next),
                       {end - length, 0, 1, next.steps - 1, plan.step, length});
  if (domain_->takeWindowMiss()) return std::nullopt;
  if (physics_ && !physics_->record(progress.record)) {
    set = {};
    return tryStep(state, steps, length, end);
  }
  set = domain_->migrated(set);
  next.buffers = {set.particles};
  for (const ParticleColumn& column : set.carried) next.buffers.push_back(column.tuples);
  progress.particleCount = set.count;
  next.details = progress;
  return next;
}

// A growing set of particles gets one of a few capacities, so that the pool can reuse its buffers.
ParticleSet ParticleSolver::allocateParticles(std::int64_t count) const {
  State end;
  end.elapsed = infinity<double>;
  std::int64_t room = domain_->isDistributed() ? roundedCapacity(count) : this->count(end);
  while (!domain_->isDistributed() && room / 2 >= count) room /= 2;
  MemoryPool& pool = context_.device().pool();
  ParticleSet set{pool.allocate(room * domain_->particleBytes()), 0};
  for (const std::size_t bytes : problem_.physics.carriedBytes(domain_->valueBytes()))
    set.carried.push_back({pool.allocate(room * bytes), bytes});
  return set;
}

ParticleSet ParticleSolver::heldIn(const State& state) const {
  ParticleSet set{state.buffers.front(), detailsOf<ParticleProgress>(state).particleCount};
  for (const std::size_t bytes : problem_.physics.carriedBytes(domain_->valueBytes()))
    set.carried.push_back({state.buffers[1 + set.carried.size()], bytes});
  return set;
}

// Also loads the input interval that led to the state, so that no later time step has to be read.
ParticleSet ParticleSolver::particlesOf(const State& state) {
  const double step = planAfter(detailsOf<ParticleProgress>(state).beginOfLastInterval).step;
  if (!state.buffers.empty()) return heldIn(state);
  return withReleases(allocateParticles(releases(state) * domain_->seedsHeld()), 0, releases(state),
                      {0, 0, 1, -1, step, 0});
}

ParticleSnapshot ParticleSolver::snapshot(const State& state) {
  return {context_.device(), *domain_,     owners_,        particlesOf(state),
          state.elapsed,     count(state), physics_.get(), detailsOf<ParticleProgress>(state).record,
          state.lastStep};
}

}  // namespace kinema
