// Morton keys, and the per-item operations that sort items by them.
#pragma once

#include <cstdint>

#include "core/algorithms/items.h"
#include "core/algorithms/ordered_bits.h"
#include "core/atomics.h"
#include "core/vec3.h"

namespace kinema {

inline constexpr int mortonAxisBits = 21;

/// Puts two zeros between each of the low 21 bits.
KINEMA_HOST_DEVICE std::uint64_t spreadBits(std::uint64_t bits) {
  bits = (bits | bits << 32U) & 0x001F00000000FFFFU;
  bits = (bits | bits << 16U) & 0x001F0000FF0000FFU;
  bits = (bits | bits << 8U) & 0x100F00F00F00F00FU;
  bits = (bits | bits << 4U) & 0x10C30C30C30C30C3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

/// `bits` is not 0.
KINEMA_HOST_DEVICE int leadingZeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

/// The bounds of some points, as order-preserving integers that only grow: all zeros is empty, and an atomic
/// maximum extends the bounds.
struct PointBounds {
  std::uint64_t highs[3];
  std::uint64_t negatedLows[3];

  KINEMA_HOST_DEVICE static PointBounds of(const Vec3d& point) {
    return {{orderedBits(point.x), orderedBits(point.y), orderedBits(point.z)},
            {orderedBits(-point.x), orderedBits(-point.y), orderedBits(-point.z)}};
  }

  KINEMA_HOST_DEVICE void merge(const PointBounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      highs[axis] = highs[axis] < other.highs[axis] ? other.highs[axis] : highs[axis];
      if (negatedLows[axis] < other.negatedLows[axis]) negatedLows[axis] = other.negatedLows[axis];
    }
  }

  KINEMA_HOST_DEVICE void mergeAtomically(const PointBounds& other) {
    for (int axis = 0; axis < 3; ++axis) {
      atomicMaximum(&highs[axis], other.highs[axis]);
      atomicMaximum(&negatedLows[axis], other.negatedLows[axis]);
    }
  }

  /// The key within a cube at the bounds' low corner, so that a flat set gets no needle-shaped cells.
  KINEMA_HOST_DEVICE std::uint64_t mortonKey(const Vec3d& point, int axisBits) const {
    const Vec3d low{-fromOrderedBits(negatedLows[0]), -fromOrderedBits(negatedLows[1]),
                    -fromOrderedBits(negatedLows[2])};
    const Vec3d high{fromOrderedBits(highs[0]), fromOrderedBits(highs[1]), fromOrderedBits(highs[2])};
    const double side = largestMagnitude(high - low);
    if (side == 0) return 0;
    const double cells = 1 << axisBits;
    std::uint64_t key = 0;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      key =
          key << 1U | spreadBits(std::uint32_t(smaller((point[axis] - low[axis]) / side * cells, cells - 1)));
    }
    return key;
  }
};

/// The position by which an item is sorted. A coordinate that is NaN, or so large that a difference could
/// overflow, counts as 0.
template <class Item>
KINEMA_HOST_DEVICE Vec3d sortingPlace(const Item& item) {
  Vec3d place = centreOf(item);
  KINEMA_UNROLL
  for (int axis = 0; axis < 3; ++axis) place[axis] = std::fabs(place[axis]) < 1e300 ? place[axis] : 0;
  return place;
}

/// The depth in the tree at which two neighbours in the order split. It is 0 before the first item and after
/// the last.
using SplitDepth = std::uint16_t;
/// Neighbours with equal keys split deeper than all others, by the bits of their positions in the order.
inline constexpr int tiedDepth = 0xFF00;
/// Longer runs of equal keys are given new keys within their own bounds.
inline constexpr int longestTiedRun = 8;

template <class Item>
struct BoundItems {
  using Result = PointBounds;
  const Item* items;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t item) const {
    return PointBounds::of(sortingPlace(items[item]));
  }
};

template <class Item>
struct KeyItems {
  const Item* items;
  PointBounds bounds;
  std::uint64_t* keys;
  std::int32_t* order;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    keys[item] = bounds.mortonKey(sortingPlace(items[item]), mortonAxisBits);
    order[item] = std::int32_t(item);
  }
};

template <class Item>
struct SortedItems {
  const Item* items;
  const std::uint64_t* keys;
  const std::int32_t* order;
  std::int64_t count;

  KINEMA_HOST_DEVICE Vec3d place(std::int64_t position) const { return sortingPlace(items[order[position]]); }

  KINEMA_HOST_DEVICE bool tie(std::int64_t position, std::int64_t other) const {
    return other >= 0 && other < count && keys[other] == keys[position];
  }

  /// The first position that has the same key.
  KINEMA_HOST_DEVICE std::int64_t runStart(std::int64_t position) const {
    if (!tie(position, position - 1)) return position;
    std::int64_t low = 0;
    for (std::int64_t high = position; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      if (keys[middle] == keys[position]) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  KINEMA_HOST_DEVICE bool startsLongRun(std::int64_t start) const {
    return tie(start, start + longestTiedRun);
  }
};

struct TiedKeys {
  bool needsNewKeys;
  KINEMA_HOST_DEVICE void merge(const TiedKeys& other) { needsNewKeys = needsNewKeys || other.needsNewKeys; }
};

/// Runs over count + 1 positions, and records the depth of the split before each, as this round's keys give
/// it.
template <class Item>
struct FindSplits {
  using Result = TiedKeys;
  SortedItems<Item> sorted;
  int round;
  SplitDepth* splits;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t position) const {
    if (position == 0 || position == sorted.count) {
      splits[position] = 0;
      return {false};
    }
    if (round > 0 && splits[position] < tiedDepth) return {false};
    const std::uint64_t difference = sorted.keys[position] ^ sorted.keys[position - 1];
    if (difference != 0) {
      splits[position] = SplitDepth(1 + 64 * round + leadingZeros(difference));
      return {false};
    }
    splits[position] = SplitDepth(tiedDepth + leadingZeros(std::uint64_t(position ^ (position - 1))));
    const bool isInLongRun =
        sorted.tie(position, position - longestTiedRun) || sorted.tie(position, position + longestTiedRun);
    return {isInLongRun && largestMagnitude(sorted.place(position) - sorted.place(position - 1)) > 0};
  }
};

/// Long runs start more than longestTiedRun apart, which gives each a slot of its own in `runBounds`.
template <class Item>
struct BoundRuns {
  SortedItems<Item> sorted;
  PointBounds* runBounds;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const std::int64_t start = sorted.runStart(position);
    if (!sorted.startsLongRun(start)) return;
    runBounds[start / longestTiedRun].mergeAtomically(PointBounds::of(sorted.place(position)));
  }
};

/// A run's start is the high bits of its new keys, so that sorting them leaves each run where it is.
template <class Item>
struct KeyRuns {
  SortedItems<Item> sorted;
  const PointBounds* runBounds;
  std::uint64_t* newKeys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const int axisBits = leadingZeros(std::uint64_t(sorted.count)) / 3;
    const std::int64_t start = sorted.runStart(position);
    std::uint64_t key = std::uint64_t(start) << unsigned(3 * axisBits);
    if (sorted.startsLongRun(start)) {
      key |= runBounds[start / longestTiedRun].mortonKey(sorted.place(position), axisBits);
    }
    newKeys[position] = key;
  }
};

}  // namespace kinema
