#include "gravity/ranks/morton_split.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <tuple>

#include "core/algorithms/for_each_cpu.h"
#include "core/algorithms/sort.h"
#include "spatial/morton.h"

namespace kinema {
namespace {

constexpr std::int64_t samplesPerRank = 512;
/// More cells bound the local bodies more tightly, but each cell's box is sent to every rank at every step.
constexpr std::int64_t cellsPerRank = 32;
constexpr std::int64_t bodiesInASmallCell = 64;
/// This bit lies above the 63 bits of a key, and sorts tracers after sources.
constexpr std::uint64_t tracerBit = std::uint64_t(1) << 63U;

/// Quantises a coordinate: linearly within 1 of 0 and logarithmically beyond, as a float's bits do. A scale
/// that followed the bounds would be ruined by one outlier, and would move bodies between ranks whenever it
/// changed.
std::uint64_t placeOnAxis(double coordinate) {
  constexpr std::uint32_t half = 1U << unsigned(mortonAxisBits - 1);
  constexpr std::uint32_t bitsOfOne = 0x3F800000;
  const auto shifted = float(1 + std::fabs(coordinate));
  std::uint32_t bits = 0;
  std::memcpy(&bits, &shifted, sizeof bits);
  const std::uint32_t steps = std::min((bits - bitsOfOne) >> 7U, half - 1);
  return coordinate < 0 ? half - 1 - steps : half + steps;
}

std::uint64_t keyOf(const Vec3d& offset) {
  // Off centre, so that the first cuts do not slice a disc along its plane.
  constexpr double shift = 1.0 / 3;
  std::uint64_t key = 0;
  for (int axis = 0; axis < 3; ++axis) key = key << 1U | spreadBits(placeOnAxis(offset[axis] + shift));
  return key;
}

struct SortedKeys {
  Buffer keys;
  Buffer order;
};

SortedKeys sortOnHost(Context& context, const std::vector<std::uint64_t>& keys) {
  const auto count = std::int64_t(keys.size());
  SortedKeys sorted{cpuDevice().upload(keys), cpuDevice().allocate<std::int32_t>(count)};
  std::iota(sorted.order.as<std::int32_t>(), sorted.order.as<std::int32_t>() + count, 0);
  Context onHost(cpuDevice(), [&](double) { return context.poll(), true; });
  if (count > 0) radixSort(onHost, sorted.keys, sorted.order, count);
  return sorted;
}

/// A body on the Morton curve. The ordinal breaks ties between equal keys.
struct WeightedKey {
  std::uint64_t key;
  std::uint32_t ordinal;
  std::uint32_t weight;  ///< how many bodies it stands for, from itself on

  bool operator<(const WeightedKey& other) const {
    return std::tie(key, ordinal) < std::tie(other.key, other.ordinal);
  }
};

/// Where the range of each rank but the first begins, from evenly spaced samples of every rank's sorted keys.
std::vector<WeightedKey> findSplitters(Context& context, const std::vector<std::uint64_t>& keys,
                                       const std::uint32_t* ordinals) {
  const auto count = std::int64_t(keys.size());
  const Buffer order = sortOnHost(context, keys).order;
  std::vector<WeightedKey> samples(std::min(count, samplesPerRank));
  const auto sampleCount = std::int64_t(samples.size());
  for (std::int64_t sample = 0; sample < sampleCount; ++sample) {
    const std::int64_t first = evenPartStart(count, sample, sampleCount);
    const std::int32_t body = order.as<std::int32_t>()[first];
    samples[sample] = {keys[body], ordinals[body],
                       std::uint32_t(evenPartStart(count, sample + 1, sampleCount) - first)};
  }
  samples = joinLists(context.ranks(), samples);
  std::sort(samples.begin(), samples.end());

  std::int64_t total = 0;
  for (const WeightedKey& sample : samples) total += sample.weight;
  const int ranks = context.ranks().size();
  std::vector<WeightedKey> splitters;
  std::int64_t before = 0;
  for (const WeightedKey& sample : samples) {
    splitters.resize(evenPartOf(before, total, ranks), sample);
    before += sample.weight;
  }
  splitters.resize(ranks - 1, {tracerBit, 0, 0});
  return splitters;
}

/// Splits runs of sorted keys until each has at most `longest` bodies, and its Morton cell lies within
/// [lowest, highest].
struct CellCutter {
  const std::uint64_t* keys;
  std::uint64_t lowest;
  std::uint64_t highest;
  std::int64_t longest;
  std::vector<std::int64_t>& ends;

  void cut(std::int64_t begin, std::int64_t end) const {  // NOLINT(misc-no-recursion): at most 64 deep
    if (begin == end) return;
    const std::uint64_t difference = keys[begin] ^ keys[end - 1];
    if (difference == 0) return ends.push_back(end);
    const std::uint64_t lowBits = ~std::uint64_t(0) >> unsigned(leadingZeros(difference));
    const std::uint64_t key = keys[begin] & ~tracerBit;
    if (end - begin <= longest && (key & ~lowBits) >= lowest && (key | lowBits) <= highest) {
      return ends.push_back(end);
    }
    const std::int64_t middle =
        std::upper_bound(keys + begin, keys + end, keys[begin] | lowBits >> 1U) - keys;
    cut(begin, middle);
    cut(middle, end);
  }
};

}  // namespace

struct MortonSplit::Plan {
  std::vector<std::uint64_t> keys;
  std::vector<int> destinations;
  std::vector<WeightedKey> splitters;
};

MortonSplit::Plan MortonSplit::plan(Context& context, const Motion* motions, const std::uint32_t* ordinals,
                                    std::int64_t count, std::int64_t sourceTotal, const Vec3d& centre) {
  Plan made{std::vector<std::uint64_t>(count), std::vector<int>(count), {}};
  host::forEachItem(context, count,
                    [&](std::int64_t body) { made.keys[body] = keyOf(motions[body].position - centre); });
  made.splitters = findSplitters(context, made.keys, ordinals);
  host::forEachItem(context, count, [&](std::int64_t body) {
    const WeightedKey mark{made.keys[body], ordinals[body], 1};
    made.destinations[body] =
        int(std::upper_bound(made.splitters.begin(), made.splitters.end(), mark) - made.splitters.begin());
    if (ordinals[body] >= sourceTotal) made.keys[body] |= tracerBit;
  });
  return made;
}

MortonSplit::MortonSplit(Context& context, const Motion* motions, const std::uint32_t* ordinals,
                         std::int64_t count, std::int64_t sourceTotal, const Vec3d& centre)
    : MortonSplit(context, plan(context, motions, ordinals, count, sourceTotal, centre)) {}

MortonSplit::MortonSplit(Context& context, const Plan& plan)
    : device_(context.device()), delivery_(context.ranks(), plan.destinations) {
  const SortedKeys sorted = sortOnHost(context, delivery_.carry(plan.keys.data()));
  order_ = sorted.order;
  const auto* keys = sorted.keys.as<std::uint64_t>();
  const std::int64_t count = delivery_.arrivalStarts().back();
  sourceCount_ = std::lower_bound(keys, keys + count, tracerBit) - keys;

  const int rank = context.ranks().rank();
  const CellCutter cutter{keys, rank > 0 ? plan.splitters[rank - 1].key : 0,
                          rank + 1 < context.ranks().size() ? plan.splitters[rank].key : tracerBit,
                          std::max(bodiesInASmallCell, count / cellsPerRank), cellEnds_};
  cutter.cut(0, sourceCount_);
  cutter.cut(sourceCount_, count);
}

}  // namespace kinema
