#include "solvers/gravity_tree.h"

#include <algorithm>
#include <cmath>

#include "device/tree_walk.h"
#include "host/tree_walk.h"
#include "solvers/morton_order.h"
#include "solvers/prefix_sum.h"

namespace kinema {
namespace {

/// Leaves come out about two thirds full.
constexpr int usualLeafSize = 16;

/// Room for this many is taken whatever the bodies' places, so that the need is known and the pool's blocks
/// fit from step to step.
std::int64_t mostLeaves(std::int64_t count) {
  return count / 8 + 16;
}

/// Sorted bodies, cut into the largest nodes of their radix tree that are within a size.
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
  sumBefore(context, marks.as<std::uint32_t>(), count + 1);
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

/// On the high side, with a multipole counted as three pairs.
double pairsForATarget(std::int64_t sourceCount, double openingAngle) {
  const auto sources = double(sourceCount);
  return std::min(sources, 60 * std::log2(sources + 1) / std::pow(openingAngle, 3));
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
                               double openingAngle)
    : context_(context), sources_(sources), count_(count), openingAngle_(openingAngle) {
  const MortonOrder sorted = sortByMortonKeys(context, sources, count);
  order_ = sorted.order;
  splits_ = sorted.splits;
  const Pieces leaves = cutIntoLeaves(context, splits_, count);
  leafCount_ = leaves.count;

  Device& device = context.device();
  sorted_ = device.allocate<PointMass<Real>>(count);
  forEachItem(context, count,
              GatherBodies<Real>{sources, order_.as<std::int32_t>(), sorted_.as<PointMass<Real>>()});
  const std::int64_t slots = 2 * mostLeaves(count);
  nodes_ = device.allocate<GravityNode<Real>>(slots);
  multipoles_ = device.allocate<Multipole<Real>>(slots);
  const Buffer boxes = device.allocate<BodyBox<Real>>(slots);
  growTree(context,
           SumMultipoles<Real>{sorted_.as<PointMass<Real>>(), leaves.starts.as<std::int32_t>(),
                               Real(openingAngle), nodes_.as<GravityNode<Real>>(),
                               multipoles_.as<Multipole<Real>>(), boxes.as<BodyBox<Real>>()},
           leaves.splits.as<SplitDepth>(), leafCount_);
}

template <class Real>
void GravityTree<Real>::pullOnSources(Real softeningSquared, Pull<Real>* fields) const {
  walk(sources_, count_, order_, splits_, softeningSquared, fields);
}

template <class Real>
void GravityTree<Real>::pullOn(const PointMass<Real>* targets, std::int64_t count, Real softeningSquared,
                               Pull<Real>* fields) const {
  const MortonOrder sorted = sortByMortonKeys(context_, targets, count);
  walk(targets, count, sorted.order, sorted.splits, softeningSquared, fields);
}

template <class Real>
void GravityTree<Real>::walk(const PointMass<Real>* targets, std::int64_t count, const Buffer& order,
                             const Buffer& splits, Real softeningSquared, Pull<Real>* fields) const {
  const bool onGpu = context_.device().isGpu();
  const Pieces groups =
      cutIntoPieces(context_, splits, count, onGpu ? device::mostTargetsInAGroup : host::mostTargetsInAGroup);
  const TreeWalk<Real> walk{nodes_.as<GravityNode<Real>>(),
                            multipoles_.as<Multipole<Real>>(),
                            sorted_.as<PointMass<Real>>(),
                            leafCount_,
                            softeningSquared,
                            targets,
                            order.as<std::int32_t>(),
                            groups.starts.as<std::int32_t>(),
                            groups.count,
                            order == order_,
                            fields,
                            pairsForATarget(count_, openingAngle_)};
  if constexpr (hasKernels) {
    if (onGpu) return device::walkTree(context_, walk);
  }
  host::walkTree(context_, walk);
}

template class GravityTree<float>;
template class GravityTree<double>;

}  // namespace kinema
