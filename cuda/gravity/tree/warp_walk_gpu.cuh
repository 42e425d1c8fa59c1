// A warp walks the tree for one group of targets, after Bonsai (Bédorf, Gaburov and Portegies Zwart 2012).
// Its lanes test 32 nodes at once and build interaction lists; then each lane sums the lists for its own
// target.
#pragma once

#include "gravity/forces/gravity_gpu.cuh"
#include "gravity/tree/gravity_nodes.h"

namespace kinema::device {

inline constexpr int warpLanes = 32;
inline constexpr unsigned allLanes = 0xFFFFFFFFU;

/// The nodes that a walk by skip links meets from `node` on, until it comes to `stop`.
struct alignas(8) Stretch {
  std::int32_t node;
  std::int32_t stop;
};

/// A warp's shared memory.
template <class Real>
struct WarpLists {
  /// No tree can overflow this: where there is no room to split a stretch in two, it is walked as one.
  static constexpr int mostStretches = 256;

  Stretch stretches[mostStretches];
  // Each list is summed when it holds a tile, and grows by at most a tile before that.
  std::int32_t farNodes[2 * warpLanes];
  std::int32_t nearBodies[2 * warpLanes];
  union {
    Multipole<Real> multipoles[warpLanes];
    struct {
      PointMass<Real> bodies[warpLanes];
      Real softenings[warpLanes];
    } near;
  } tile;
};

/// Every lane of the warp makes every call, and all hold the same counts.
template <class Real, bool HasSoftenings>
class WarpWalk {
public:
  __device__ __forceinline__ WarpWalk(const TreeWalk<Real>& walk, WarpLists<Real>& lists, int group, int lane)
      : walk_(walk),
        lists_(lists),
        lane_(lane),
        first_(walk.groupStarts[group]),
        count_(walk.groupStarts[group + 1] - first_),
        position_(walk.targetAt(first_ + smaller(lane, count_ - 1))),
        softening_(HasSoftenings ? walk.targetSoftenings.at(first_ + smaller(lane, count_ - 1)) : 0) {}

  __device__ __forceinline__ void solve() {
    const BodyBox<Real> box = boundTargets();
    append(lists_.stretches, stretchCount_, lane_ == 0,
           {rootNode(walk_.leafCount), endNode(walk_.leafCount)});
    while (stretchCount_ > 0) testNodes(box);
    addFar(farCount_);
    addNear(nearCount_);
    if (walk_.targetsAreSources) addBodies<true>(first_ + lane_, count_);
    if (lane_ < count_) walk_.fields[walk_.order[first_ + lane_]] = total_;
  }

private:
  /// `ofSource` is read only if each body has its own softening.
  __device__ __forceinline__ Real inverseDistanceOf(const Vec3<Real>& offset, const Real& ofSource) const {
    return inverseRoot(
        softenedSquare(offset, HasSoftenings ? larger(softening_, ofSource) : walk_.softeningSquared));
  }

  __device__ __forceinline__ BodyBox<Real> boundTargets() const {
    BodyBox<Real> box{position_, position_};
    for (int distance = warpLanes / 2; distance > 0; distance /= 2) {
      const auto across = [=](const Vec3<Real>& own) {
        return Vec3<Real>{__shfl_xor_sync(allLanes, own.x, distance),
                          __shfl_xor_sync(allLanes, own.y, distance),
                          __shfl_xor_sync(allLanes, own.z, distance)};
      };
      box.merge({across(box.low), across(box.high)});
    }
    return box;
  }

  /// Adds the values of the lanes that have one, in the order of the lanes.
  template <class T>
  __device__ __forceinline__ void append(T* list, int& length, bool hasOne, const T& value) const {
    const unsigned lanes = __ballot_sync(allLanes, hasOne);
    if (hasOne) list[length + __popc(lanes & ((1U << lane_) - 1))] = value;
    length += __popc(lanes);
  }

  /// Takes the last `count` values, one for each of the first lanes.
  template <class T>
  __device__ __forceinline__ T take(const T* list, int& length, int count) const {
    length -= count;
    __syncwarp();
    const T value = lane_ < count ? list[length + lane_] : T{};
    __syncwarp();
    return value;
  }

  __device__ __forceinline__ void testNodes(const BodyBox<Real>& box) {
    const int taken = smaller(stretchCount_, int(warpLanes));
    const bool isBusy = lane_ < taken;
    const Stretch stretch = take(lists_.stretches, stretchCount_, taken);
    GravityNode<Real> node{};
    if (isBusy) node = walk_.nodes[stretch.node];
    const bool isFar = isBusy && node.isFarFrom(box);
    const bool isNearLeaf = isBusy && !isFar && isLeafNode(stretch.node);
    const bool descends = isBusy && !isFar && !isNearLeaf;

    const bool splits = descends && stretchCount_ + 2 * warpLanes <= WarpLists<Real>::mostStretches;
    const std::int32_t next = splits ? node.second : descends ? node.first : node.skip;
    append(lists_.stretches, stretchCount_, isBusy && next != stretch.stop, {next, stretch.stop});
    append(lists_.stretches, stretchCount_, splits, {node.first, node.second});

    append(lists_.farNodes, farCount_, isFar, stretch.node);
    if (farCount_ >= warpLanes) addFar(warpLanes);
    for (unsigned leaves = __ballot_sync(allLanes, isNearLeaf); leaves != 0; leaves &= leaves - 1) {
      const int holder = __ffs(int(leaves)) - 1;
      const std::int32_t first = __shfl_sync(allLanes, node.first, holder);
      listNear(first, __shfl_sync(allLanes, node.second, holder));
    }
  }

  __device__ __forceinline__ void listNear(std::int32_t first, std::int32_t end) {
    for (; first < end; first += warpLanes) {
      const std::int32_t source = first + lane_;
      const bool isInGroup = walk_.targetsAreSources && source >= first_ && source < first_ + count_;
      append(lists_.nearBodies, nearCount_, source < end && !isInGroup, source);
      if (nearCount_ >= warpLanes) addNear(warpLanes);
    }
  }

  __device__ __forceinline__ void addFar(int count) {
    const std::int32_t node = take(lists_.farNodes, farCount_, count);
    if (lane_ < count) lists_.tile.multipoles[lane_] = walk_.multipoles[node];
    __syncwarp();
    Pull<Real> sums{};
#pragma unroll 4
    for (int index = 0; index < count; ++index) {
      const Multipole<Real> multipole = lists_.tile.multipoles[index];
      const Vec3<Real> offset = multipole.centre - position_;
      multipole.addTo(sums, offset, inverseDistanceOf(offset, multipole.softeningSquared));
    }
    total_.merge(sums);
    __syncwarp();
  }

  __device__ __forceinline__ void addNear(int count) {
    addBodies<false>(take(lists_.nearBodies, nearCount_, count), count);
  }

  /// Each of the first `count` lanes names one source.
  template <bool AreTheTargets>
  __device__ __forceinline__ void addBodies(std::int32_t ownSource, int count) {
    if (lane_ < count) lists_.tile.near.bodies[lane_] = walk_.sources[ownSource];
    if (HasSoftenings && lane_ < count)
      lists_.tile.near.softenings[lane_] = walk_.sourceSoftenings.at(ownSource);
    __syncwarp();
    Pull<Real> sums{};
#pragma unroll 8
    for (int index = 0; index < count; ++index) {
      const PointMass<Real> source = lists_.tile.near.bodies[index];
      const Vec3<Real> offset = source.position - position_;
      const Real inverseDistance = inverseDistanceOf(offset, lists_.tile.near.softenings[index]);
      sums.add({}, source, offset, AreTheTargets && index == lane_ ? Real(0) : inverseDistance);
    }
    total_.merge(sums);
    __syncwarp();
  }

  const TreeWalk<Real>& walk_;
  WarpLists<Real>& lists_;
  const int lane_;
  const std::int32_t first_;
  const int count_;
  const Vec3<Real> position_;  ///< spare lanes repeat the last target, and their sums are dropped
  const Real softening_;       ///< squared
  Pull<Real> total_{};
  int stretchCount_ = 0;
  int farCount_ = 0;
  int nearCount_ = 0;
};

}  // namespace kinema::device
