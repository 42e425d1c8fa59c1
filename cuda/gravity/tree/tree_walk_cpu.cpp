// A group of targets walks the tree once, and builds interaction lists of far nodes and near bodies. Each
// SIMD lane holds one target, and the loops run over the lists.

// Packs are passed by value only to functions that are always inlined, so no calling convention applies.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "gravity/tree/tree_walk_cpu.h"

#include <algorithm>
#include <type_traits>

#include "core/thread_pool.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/tree/tree_walk_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/packs.h"

HWY_BEFORE_NAMESPACE();
namespace kinema::host::HWY_NAMESPACE {
namespace {

template <class Real, bool HasSoftenings>
class GroupOfTargets {
public:
  HWY_INLINE GroupOfTargets(const TreeWalk<Real>& walk, std::int64_t group)
      : walk_(walk), first_(walk.groupStarts[group]), count_(walk.groupStarts[group + 1] - first_) {
    box_.low = box_.high = walk.targetAt(first_);
    // The box holds the whole group, so that a target's field does not depend on which others are wanted.
    for (int member = 0; member < count_; ++member) {
      const Vec3<Real> position = walk.targetAt(first_ + member);
      box_.merge({position, position});
      if (walk.wants(first_ + member)) wanted_[wantedCount_++] = member;
    }
    for (int target = 0; target < packCount() * lanes; ++target) {
      const int member = wanted_[std::min(target, wantedCount_ - 1)];
      const int pack = target / lanes;
      const int lane = target % lanes;
      const Vec3<Real> position = walk.targetAt(first_ + member);
      for (int axis = 0; axis < 3; ++axis) positions_[pack][axis][lane] = position[axis];
      members_[pack][lane] = Real(member);
      if constexpr (HasSoftenings) softenings_[pack][lane] = walk.targetSoftenings.at(first_ + member);
    }
  }

  HWY_INLINE void solve() {
    for (std::int32_t index = rootNode(walk_.leafCount); index != endNode(walk_.leafCount);) {
      const GravityNode<Real>& node = walk_.nodes[index];
      if (node.isFarFrom(box_)) {
        listFar(index);
      } else if (isLeafNode(index)) {
        listNear(node.first, node.second);
      } else {
        __builtin_prefetch(&walk_.nodes[node.second]);
        index = node.first;
        continue;
      }
      index = node.skip;
    }
    addFar();
    addNear();
    if (walk_.targetsAreSources) {
      for (int member = 0; HasSoftenings && member < count_; ++member)
        nearSoftenings_[member] = walk_.sourceSoftenings.at(first_ + member);
      addBodies<true>(walk_.sources + first_, count_);
    }
    store();
  }

private:
  using Pack = PackOf<Real>;
  static constexpr int lanes = packBytes / sizeof(Real);
  static constexpr int mostPacks = mostTargetsPerGroup / lanes;
  /// A list this long stays in the L1 cache, and summing list by list keeps the rounding error low.
  static constexpr int listLength = 128;
  static_assert(listLength >= mostTargetsPerGroup);

  HWY_INLINE int packCount() const { return divideRoundingUp(wantedCount_, lanes); }

  /// `ofSource` is read only if each body has its own softening.
  HWY_INLINE void findSquare(const Vec3<Pack>& offset, int pack, const Real& ofSource, Pack& square) const {
    if constexpr (HasSoftenings) {
      findPairSquare(offset, softenings_[pack], ofSource, square);
    } else {
      findSoftenedSquare(offset, walk_.softeningSquared, square);
    }
  }

  HWY_INLINE void listFar(std::int32_t node) {
    __builtin_prefetch(&walk_.multipoles[node].centre);
    __builtin_prefetch(&walk_.multipoles[node].products);
    far_[farCount_++] = &walk_.multipoles[node];
    if (farCount_ == listLength) addFar();
  }

  HWY_INLINE void listNear(std::int32_t first, std::int32_t end) {
    for (std::int32_t source = first; source < end; ++source) {
      if (walk_.targetsAreSources && source >= first_ && source < first_ + count_) continue;
      if constexpr (HasSoftenings) nearSoftenings_[nearCount_] = walk_.sourceSoftenings.at(source);
      near_[nearCount_++] = walk_.sources[source];
      if (nearCount_ == listLength) addNear();
    }
  }

  HWY_NOINLINE void addFar() {
    for (int pack = 0; pack < packCount(); ++pack) {
      // Two loops: in a single one, each iteration's dependency chain is too long for the processor to
      // overlap with the next.
      Pack inverseDistances[listLength];
      const Vec3<Pack> position = positions_[pack];
      for (int index = 0; index < farCount_; ++index) {
        Pack square;
        findSquare(far_[index]->centre - position, pack, far_[index]->softeningSquared, square);
        inverseDistances[index] = inverseRoot<Real>(square);
      }
      Pull<Pack> sums{};
      for (int index = 0; index < farCount_; ++index) {
        far_[index]->addTo(sums, far_[index]->centre - position, inverseDistances[index]);
      }
      totals_[pack].merge(sums);
    }
    farCount_ = 0;
  }

  HWY_NOINLINE void addNear() {
    addBodies<false>(near_, nearCount_);
    nearCount_ = 0;
  }

  template <bool AreTheTargets>
  HWY_INLINE void addBodies(const PointMass<Real>* sources, int count) {
    for (int pack = 0; pack < packCount(); ++pack) {
      Pull<Pack> sums{};
      for (int index = 0; index < count; ++index) {
        const Vec3<Pack> offset = sources[index].position - positions_[pack];
        Pack square;
        findSquare(offset, pack, nearSoftenings_[index], square);
        Pack inverseDistance = inverseRoot<Real>(square);
        if constexpr (AreTheTargets) {
          inverseDistance = members_[pack] == Real(index) ? Pack{} : inverseDistance;
        }
        sums.add(PointMass<Pack>{positions_[pack], Pack{}}, sources[index], offset, inverseDistance);
      }
      totals_[pack].merge(sums);
    }
  }

  HWY_INLINE void store() const {
    for (int target = 0; target < wantedCount_; ++target) {
      const Pull<Pack>& total = totals_[target / lanes];
      Pull<Real>& field = walk_.fields[walk_.order[first_ + wanted_[target]]];
      field.potential = total.potential[target % lanes];
      for (int axis = 0; axis < 3; ++axis)
        field.acceleration[axis] = total.acceleration[axis][target % lanes];
    }
  }

  Vec3<Pack> positions_[mostPacks]{};
  Pull<Pack> totals_[mostPacks]{};
  Pack softenings_[mostPacks]{};
  Pack members_[mostPacks]{};  ///< `wanted_`, to compare in the lanes
  PointMass<Real> near_[listLength];
  Real nearSoftenings_[listLength];
  int wanted_[mostTargetsPerGroup];  ///< the members of the group that the lanes hold
  const Multipole<Real>* far_[listLength];
  const TreeWalk<Real> walk_;
  BodyBox<Real> box_{};
  const std::int32_t first_;
  const int count_;
  int wantedCount_ = 0;
  int nearCount_ = 0;
  int farCount_ = 0;
};

template <class Real>
HWY_INLINE void walkGroup(const TreeWalk<Real>& walk, std::int64_t group) {
  std::int32_t wanted = walk.groupStarts[group];
  while (wanted < walk.groupStarts[group + 1] && !walk.wants(wanted)) ++wanted;
  if (wanted == walk.groupStarts[group + 1]) return;
  if (walk.targetSoftenings.values != nullptr) return GroupOfTargets<Real, true>(walk, group).solve();
  GroupOfTargets<Real, false>(walk, group).solve();
}

}  // namespace

void walkInSingle(const TreeWalk<float>& walk, std::int64_t group) {
  walkGroup(walk, group);
}

void walkInDouble(const TreeWalk<double>& walk, std::int64_t group) {
  walkGroup(walk, group);
}

}  // namespace kinema::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinema::host {
namespace {

constexpr double pairsPerTask = 1 << 19;

HWY_EXPORT(walkInSingle);
HWY_EXPORT(walkInDouble);

}  // namespace

template <class Real>
void walkTree(Context& context, const TreeWalk<Real>& walk) {
  context.poll();  // the calling thread may get none of the tasks
  const auto grain = std::int64_t(pairsPerTask / (mostTargetsPerGroup * walk.pairsPerTarget)) + 1;
  parallelForRanges(walk.groupCount, grain, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t group = begin; group < end; ++group) {
      context.poll();
      if constexpr (std::is_same_v<Real, float>) {
        HWY_DYNAMIC_DISPATCH(walkInSingle)(walk, group);
      } else {
        HWY_DYNAMIC_DISPATCH(walkInDouble)(walk, group);
      }
    }
  });
}

template void walkTree(Context&, const TreeWalk<float>&);
template void walkTree(Context&, const TreeWalk<double>&);

}  // namespace kinema::host
#endif
