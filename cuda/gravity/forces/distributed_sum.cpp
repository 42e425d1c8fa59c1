#include "gravity/forces/distributed_sum.h"

#include <algorithm>
#include <cmath>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "core/transfers.h"
#include "gravity/body_steps.h"
#include "gravity/forces/force_sum.h"
#include "gravity/tree/essential_tree.h"

namespace kinema {
namespace {

/// A fraction of a second's work. A rank learns of another's abort only when the ranks synchronise.
constexpr double pairsBetweenMeetingsPerThread = 1e8;
constexpr double pairsBetweenMeetingsOnGpu = 2e10;

struct RingMember {
  std::int64_t targets;
  std::int64_t sources;
  double pairsBetweenMeetings;
};

/// Into how many parts every rank cuts its targets. The ranks synchronise between parts.
std::int64_t partsPerBlock(const std::vector<RingMember>& members) {
  double mostSources = 0;
  double mostPartsPerSource = 0;
  for (const RingMember& member : members) {
    mostSources = std::max(mostSources, double(member.sources));
    mostPartsPerSource = std::max(mostPartsPerSource, double(member.targets) / member.pairsBetweenMeetings);
  }
  return 1 + std::int64_t(mostSources * mostPartsPerSource);
}

/// Adds to the problem's fields, by way of `scratch`.
template <class Field>
void addPairs(Context& context, GravityProblem<Field> problem, const Buffer& scratch) {
  if (problem.sourceCount == 0 || problem.targets.count == 0) return;
  Field* totals = std::exchange(problem.fields, scratch.as<Field>());
  DirectSum<Field>().sum(context, problem);
  forEachItem(context, problem.targets.count, MergeFields<Field>{problem.fields, totals});
}

template <class Real>
std::vector<BodyBox<Real>> boundCells(const Buffer& bodiesOnHost, const std::vector<std::int64_t>& ends) {
  const auto* bodies = bodiesOnHost.as<PointMass<Real>>();
  std::vector<BodyBox<Real>> boxes(ends.size());
  parallelFor(std::int64_t(ends.size()), [&](std::int64_t cell) {
    const std::int64_t first = cell > 0 ? ends[cell - 1] : 0;
    BodyBox<Real> box{bodies[first].position, bodies[first].position};
    for (std::int64_t body = first; body < ends[cell]; ++body)
      box.merge({bodies[body].position, bodies[body].position});
    boxes[cell] = box;
  });
  return boxes;
}

}  // namespace

template <class Field>
void sumRoundRing(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  const Buffer& fields) {
  using Body = typename Field::Body;
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const std::vector<RingMember> members = ranks.gather(
      RingMember{local.count, local.sourceCount,
                 device.isGpu() ? pairsBetweenMeetingsOnGpu : pairsBetweenMeetingsPerThread * threadCount()});
  const std::int64_t parts = partsPerBlock(members);
  const auto behind = [&](int places) { return (ranks.rank() + ranks.size() - places) % ranks.size(); };
  const GravityProblem<Field> own = local.problem<Field>(bodies, softening, fields);
  const Buffer scratch = device.allocate<Field>(divideRoundingUp(local.count, parts));

  Buffer blockOnHost = readableOnHost(device, bodies);
  Buffer block = bodies;
  for (int turn = 0; turn < ranks.size(); ++turn) {
    const std::int64_t sources = members[behind(turn)].sources;
    if (turn > 0) {
      const Buffer next = cpuDevice().allocate<Body>(sources);
      const std::size_t heldBytes = members[behind(turn - 1)].sources * sizeof(Body);
      ranks.exchange({{behind(ranks.size() - 1), blockOnHost.as<void>(), heldBytes}},
                     {{behind(1), next.as<void>(), next.bytes()}});
      blockOnHost = next;
      block = readableOnDevice(device, next);
    }
    for (std::int64_t part = 0; part < parts; ++part) {
      if (part > 0) ranks.checkIn();
      const std::int64_t first = evenPartStart(local.count, part, parts);
      GravityProblem<Field> problem = own;
      problem.targets = {own.targets.bodies + first, evenPartStart(local.count, part + 1, parts) - first,
                         false};
      problem.sources = block.as<Body>();
      problem.sourceCount = sources;
      problem.fields += first;
      if (turn == 0) {
        // This rank's own sources. Those from `first` on are summed here, since they coincide with the first
        // targets and must not pull themselves. addPairs adds the earlier ones.
        problem.sourceCount = std::min(first, sources);
        GravityProblem<Field> fromHere = problem;
        fromHere.targets.startWithSources = true;
        fromHere.sources = problem.targets.bodies;
        fromHere.sourceCount = sources - problem.sourceCount;
        DirectSum<Field>().sum(context, fromHere);
      }
      addPairs(context, problem, scratch);
    }
  }
}

template <class Real>
void sumOverTrees(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  double openingAngle, const Buffer& fields) {
  // Buffer sizes change from step to step, so pooled blocks that fit nothing would pile up during a long
  // update.
  MemoryPool::ageAll();
  Device& device = context.device();
  const GravityProblem<Pull<Real>> own = local.problem<Pull<Real>>(bodies, softening, fields);
  const std::vector<BodyBox<Real>> boxes = boundCells<Real>(readableOnHost(device, bodies), local.cellEnds);
  TreeNodes others;
  if (local.sourceCount > 0) {
    const GravityTree<Real> tree(context, own.sources, own.sourceCount, openingAngle);
    others = exchangeEssentialTrees(context, tree.nodes(), boxes);
    tree.solve(own);
  } else {
    others = exchangeEssentialTrees(context, {}, boxes);
    TreeSum<Real>(openingAngle).sum(context, own);
  }
  if (others.leafCount == 0) return;
  const Buffer scratch = device.allocate<Pull<Real>>(local.count);
  GravityTree<Real>::pullOf(context, others, openingAngle, own.targets.bodies, local.count,
                            own.softeningSquared, scratch.as<Pull<Real>>());
  forEachItem(context, local.count, MergeFields<Pull<Real>>{scratch.as<Pull<Real>>(), own.fields});
}

#define KINEMA_INSTANTIATE(Field) \
  template void sumRoundRing<Field>(Context&, const LocalBodies&, const Buffer&, double, const Buffer&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)
template void sumOverTrees<float>(Context&, const LocalBodies&, const Buffer&, double, double, const Buffer&);
template void sumOverTrees<double>(Context&, const LocalBodies&, const Buffer&, double, double,
                                   const Buffer&);

}  // namespace kinema
