#include "concentration/tally.h"

#include "core/algorithms/counts.h"
#include "core/algorithms/sort.h"
#include "core/error.h"

namespace kinema {
namespace {

Buffer zeros(Context& context, std::int64_t count) {
  Buffer values = context.device().allocate<double>(count);
  forEachItem(context, count, FillItems<double>{values.as<double>(), 0});
  return values;
}

/// A FixedSum for each run.
Buffer sumRuns(Context& context, const Buffer& weights, const Buffer& order, const Counts& runOf,
               std::int64_t count, std::int64_t runs) {
  const Buffer sorted = context.device().allocate<double>(count);
  forEachItem(context, count,
              GatherItems<double>{weights.as<double>(), order.as<std::int32_t>(), sorted.as<double>()});
  Buffer sums = context.device().allocate<FixedSum>(runs);
  forEachItem(context, runs, FillItems<FixedSum>{sums.as<FixedSum>(), {}});
  const SortedWeights all{runOf.data(), sorted.as<double>(), count, sums.as<FixedSum>()};
  const auto items = divideRoundingUp<std::int64_t>(count, SortedWeights::weightsPerItem);
  const ItemCost cost{2 * SortedWeights::weightsPerItem};
  forEachItem(context, items, FindLargestWeights{all}, cost);
  forEachItem(context, items, AddWeights{all}, cost);
  return sums;
}

}  // namespace

CellTally tallyCells(Context& context, const CellBins& bins, const Buffer& placements, const Buffer& weights,
                     std::int64_t count) {
  Device& device = context.device();
  const std::int32_t cells = bins.cellCount();
  Buffer keys = device.allocate<std::uint64_t>(count);
  Buffer order = device.allocate<std::int32_t>(count);
  const Strays strays = reduceItems(
      context, count,
      KeyByCell{placements.as<CellPlacement>(), cells, keys.as<std::uint64_t>(), order.as<std::int32_t>()});
  radixSort(context, keys, order, count, bitsToCount(cells));

  const std::int64_t placed = count - strays.outside;
  Counts runOf(context, placed);
  forEachItem(context, placed, MarkRunEnds{keys.as<std::uint64_t>(), placed, runOf.data()});
  const std::int64_t runs = runOf.scan();
  const Buffer ends = device.allocate<std::int32_t>(runs);
  forEachItem(context, placed, ListRunEnds{runOf.data(), ends.as<std::int32_t>()});
  const Buffer sums = weights ? sumRuns(context, weights, order, runOf, placed, runs) : Buffer();

  CellTally tally{zeros(context, cells), zeros(context, cells), strays};
  const Overflows overflows =
      reduceItems(context, runs,
                  WriteCells{keys.as<std::uint64_t>(), ends.as<std::int32_t>(), sums.as<FixedSum>(),
                             bins.sizes(), tally.counts.as<double>(), tally.concentrations.as<double>()});
  if (overflows.count > 0) {
    throw Error(
        "A cell's concentration is too large for a double. Scale Weight down with Calculator, or give the "
        "coordinates a smaller unit with Transform.");
  }
  return tally;
}

double tallyBytes(double particles, double cells, bool hasWeights) {
  // The sort's spare copies are gone before the runs are listed, and the sorted weights take their place.
  const double forRun = sizeof(std::int32_t) + (hasWeights ? sizeof(FixedSum) : 0);
  return particles * sortedPairBytes + std::min(particles, cells) * forRun + 2 * cells * sizeof(double);
}

}  // namespace kinema
