#include "gravity/tree/gravity_tree.h"

#include <algorithm>
#include <cmath>

#include "core/algorithms/scan.h"
#include "gravity/tree/tree_walk_cpu.h"
#include "gravity/tree/tree_walk_gpu.h"
#include "spatial/morton_order.h"

namespace kinema {
namespace {

/// Leaves come out about two thirds full.
constexpr int usualLeafSize = 16;

/// Room for this many leaves is allocated wherever the bodies are, so that the memory need is known and the
/// pool's blocks can be reused from step to step.
std::int64_t mostLeaves(std::int64_t count) {
  return count / 8 + 16;
}

/// Sorted bodies, cut into the largest nodes of their radix tree that have at most a given number of bodies.
struct Pieces {
  std::int32_t count;
  Buffer starts;  ///< and the end of the last
  Buffer splits;
};

Pieces cutIntoPieces(Context& context, const Buffer& splits, std::int64_t count, std::int32_t size) {
  Device& device = context.device();
  const Buffer marks = device.allocate<std::uint32_t>(count + 1);
  const std::int32_t cuts =
      reduceItems(context, count + 1, MarkCuts{splits.as<SplitDepth>(), size, marks.as<std::uint32_t>()})
          .cuts;
  exclusiveScan(context, marks.as<std::uint32_t>(), count + 1);
  Pieces pieces{cuts - 1, device.allocate<std::int32_t>(cuts), device.allocate<SplitDepth>(cuts)};
  forEachItem(context, count + 1,
              ListCuts{splits.as<SplitDepth>(), marks.as<std::uint32_t>(), pieces.starts.as<std::int32_t>(),
                       pieces.splits.as<SplitDepth>()});
  return pieces;
}

/// A lopsided tree has many small leaves, and is given larger ones.
Pieces cutIntoLeaves(Context& context, const Buffer& splits, std::int64_t count) {
  for (std::int32_t size = usualLeafSize;; size *= 2) {
    Pieces leaves = cutIntoPieces(context, splits, count, size);
    if (leaves.count <= mostLeaves(count)) return leaves;
  }
}

/// A high estimate, with a multipole counted as three pairs.
double pairsPerTarget(std::int64_t sourceCount, double openingAngle) {
  const auto sources = double(sourceCount);
  return std::min(sources, 60 * std::log2(sources + 1) / std::pow(openingAngle, 3));
}

/// The problem's targets are either the tree's sources or none of them. `sourceOrder` is read only if the
/// sources have softenings.
template <class Real>
void walk(Context& context, const TreeNodes& tree, double openingAngle,
          const GravityProblem<Pull<Real>>& problem, const MortonOrder& sorted,
          const std::int32_t* sourceOrder) {
  const bool onGpu = context.device().isGpu();
  const Pieces groups = cutIntoPieces(context, sorted.splits, problem.targets.count,
                                      onGpu ? device::mostTargetsPerGroup : host::mostTargetsPerGroup);
  // A pruned tree may have few bodies, and many leaves that stand for them.
  const auto sources = std::max<std::int64_t>(tree.bodies.bytes() / sizeof(PointMass<Real>), tree.leafCount);
  TreeWalk<Real> job{};
  job.nodes = tree.nodes.as<GravityNode<Real>>();
  job.multipoles = tree.multipoles.as<Multipole<Real>>();
  job.sources = tree.bodies.as<PointMass<Real>>();
  job.leafCount = tree.leafCount;
  job.softeningSquared = problem.softeningSquared;
  job.sourceSoftenings = {problem.sourceSoftenings, sourceOrder};
  job.targetSoftenings = {problem.targetSoftenings, sorted.order.as<std::int32_t>()};
  job.targets = problem.targets.bodies;
  job.order = sorted.order.as<std::int32_t>();
  job.groupStarts = groups.starts.as<std::int32_t>();
  job.groupCount = groups.count;
  job.targetsAreSources = problem.targets.startWithSources;
  job.fields = problem.fields;
  job.isWanted = problem.isWanted;
  job.pairsPerTarget = pairsPerTarget(sources, openingAngle);
  withCuda(
      context.device(), [&] { device::walkTree(context, job); }, [&] { host::walkTree(context, job); });
}

}  // namespace

template <class Real>
double GravityTree<Real>::peakBytes(std::int64_t count) {
  constexpr double ordered = sizeof(std::int32_t) + sizeof(SplitDepth);
  constexpr double node = sizeof(GravityNode<Real>) + sizeof(Multipole<Real>) + sizeof(BodyBox<Real>);
  constexpr double leaf = 2 * node + ordered + sizeof(std::int32_t);
  // Sorting, and cutting into groups, take less than the sorted bodies and the boxes do.
  return (ordered + sizeof(PointMass<Real>)) * double(count) + leaf * double(mostLeaves(count));
}

template <class Real>
GravityTree<Real>::GravityTree(Context& context, const PointMass<Real>* sources, std::int64_t count,
                               double openingAngle, const Real* softenings)
    : context_(context), openingAngle_(openingAngle) {
  const MortonOrder sorted = sortByMortonKeys(context, sources, count);
  order_ = sorted.order;
  splits_ = sorted.splits;
  const Pieces leaves = cutIntoLeaves(context, splits_, count);
  nodes_.leafCount = leaves.count;

  Device& device = context.device();
  nodes_.bodies = device.allocate<PointMass<Real>>(count);
  forEachItem(context, count,
              GatherBodies<Real>{sources, order_.as<std::int32_t>(), nodes_.bodies.as<PointMass<Real>>()});
  const std::int64_t slots = 2 * mostLeaves(count);
  nodes_.nodes = device.allocate<GravityNode<Real>>(slots);
  nodes_.multipoles = device.allocate<Multipole<Real>>(slots);
  const Buffer boxes = device.allocate<BodyBox<Real>>(slots);
  growTree(context,
           SumMultipoles<Real>{nodes_.bodies.as<PointMass<Real>>(),
                               leaves.starts.as<std::int32_t>(),
                               Real(openingAngle),
                               nodes_.nodes.as<GravityNode<Real>>(),
                               nodes_.multipoles.as<Multipole<Real>>(),
                               boxes.as<BodyBox<Real>>(),
                               {softenings, order_.as<std::int32_t>()}},
           leaves.splits.as<SplitDepth>(), leaves.count);
}

template <class Real>
void GravityTree<Real>::solve(const GravityProblem<Pull<Real>>& problem) const {
  const std::int64_t own = problem.selfSourceCount();
  if (own > 0) {
    GravityProblem<Pull<Real>> ofSources = problem;
    ofSources.targets = {problem.sources, own, true};
    walk(context_, nodes_, openingAngle_, ofSources, {order_, splits_}, order_.as<std::int32_t>());
  }
  if (problem.targets.count > own) {
    const GravityProblem<Pull<Real>> rest = problem.withoutSourcesAsTargets();
    walk(context_, nodes_, openingAngle_, rest,
         sortByMortonKeys(context_, rest.targets.bodies, rest.targets.count), order_.as<std::int32_t>());
  }
}

template <class Real>
void GravityTree<Real>::pullOf(Context& context, const TreeNodes& tree, double openingAngle,
                               const PointMass<Real>* targets, std::int64_t count, Real softeningSquared,
                               Pull<Real>* fields) {
  walk<Real>(context, tree, openingAngle, {{targets, count, false}, nullptr, 0, softeningSquared, fields},
             sortByMortonKeys(context, targets, count), nullptr);
}

template class GravityTree<float>;
template class GravityTree<double>;

}  // namespace kinema
