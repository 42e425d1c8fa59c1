// The passes that count the particles in each cell and add their weights.
//
// Particles are sorted by cell, so each cell's are one run, and threads seldom meet at a sum however few
// cells a plume fills. Weights are added as whole numbers, so their order does not matter.
#pragma once

#include "concentration/bins.h"
#include "core/atomics.h"

namespace kinema {

/// The particles that lie in no cell, and those that lie far from the surface that they count on.
struct Strays {
  std::int64_t outside;
  std::int64_t far;

  KINEMA_HOST_DEVICE void merge(const Strays& other) {
    outside += other.outside;
    far += other.far;
  }
};

/// A particle that has no cell gets a key after the last cell's.
struct KeyByCell {
  using Result = Strays;

  const CellPlacement* placements;
  std::int32_t cellCount;
  std::uint64_t* keys;
  std::int32_t* order;

  KINEMA_HOST_DEVICE Strays operator()(std::int64_t item) const {
    const CellPlacement placement = placements[item];
    keys[item] = placement.cell < 0 ? cellCount : placement.cell;
    order[item] = std::int32_t(item);
    return {placement.cell < 0 ? 1 : 0, placement.gap > 1 ? 1 : 0};
  }
};

struct MarkRunEnds {
  const std::uint64_t* keys;
  std::int64_t count;
  std::uint32_t* isEnd;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    isEnd[n] = n + 1 == count || keys[n + 1] != keys[n] ? 1 : 0;
  }
};

/// A sum in fixed point, with 62 bits below its own largest term. So a cell of light particles keeps its
/// digits, however heavy those elsewhere are. Each limb has room for 2^31 terms.
struct FixedSum {
  static constexpr int limbBits = 31;

  std::uint64_t largest;  ///< the bits of a magnitude, which are in the order of the magnitudes
  std::int64_t high;
  std::int64_t low;

  KINEMA_HOST_DEVICE static std::uint64_t magnitudeOf(double term) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &term, sizeof bits);
    return bits << 1U >> 1U;
  }

  /// Every term is less than 2 to this power.
  KINEMA_HOST_DEVICE int exponent() const { return int(largest >> 52U) - 1022; }

  KINEMA_HOST_DEVICE void add(double term) {
    const double scaled = std::ldexp(term, limbBits - exponent());
    const auto whole = std::int64_t(scaled);
    high += whole;
    low += std::int64_t(std::rint((scaled - double(whole)) * double(1U << unsigned(limbBits))));
  }

  KINEMA_HOST_DEVICE double value() const {
    return std::ldexp(double(high) + double(low) / double(1U << unsigned(limbBits)), exponent() - limbBits);
  }
};

/// The particles that have cells, in the order of their cells.
struct SortedWeights {
  static constexpr int weightsPerItem = 16;

  const std::uint32_t* runOf;
  const double* weights;
  std::int64_t count;
  FixedSum* sums;  ///< of each run

  /// Calls `visit(sum, first, end)` for each run's part of an item's weights.
  template <class Visit>
  KINEMA_HOST_DEVICE void forEachPart(std::int64_t item, const Visit& visit) const {
    const std::int64_t last = smaller((item + 1) * weightsPerItem, count);
    for (std::int64_t first = item * weightsPerItem, end = first + 1; first < last; ++end) {
      if (end < last && runOf[end] == runOf[first]) continue;
      visit(sums[runOf[first]], first, end);
      first = end;
    }
  }
};

struct FindLargestWeights : SortedWeights {
  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    forEachPart(item, [&](FixedSum& sum, std::int64_t first, std::int64_t end) {
      double largest = 0;
      for (std::int64_t n = first; n < end; ++n) largest = larger(largest, std::fabs(weights[n]));
      atomicMaximum(&sum.largest, FixedSum::magnitudeOf(largest));
    });
  }
};

struct AddWeights : SortedWeights {
  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    forEachPart(item, [&](FixedSum& sum, std::int64_t first, std::int64_t end) {
      FixedSum part{sum.largest, 0, 0};
      for (std::int64_t n = first; n < end; ++n) part.add(weights[n]);
      atomicIncrease(&sum.high, part.high);
      atomicIncrease(&sum.low, part.low);
    });
  }
};

struct ListRunEnds {
  const std::uint32_t* runOf;
  std::int32_t* ends;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    if (runOf[n + 1] != runOf[n]) ends[runOf[n]] = std::int32_t(n + 1);
  }
};

struct Overflows {
  std::int64_t count;

  KINEMA_HOST_DEVICE void merge(const Overflows& other) { count += other.count; }
};

/// Runs over the runs.
struct WriteCells {
  using Result = Overflows;

  const std::uint64_t* keys;
  const std::int32_t* ends;
  const FixedSum* sums;  ///< null if each weight is 1
  CellSizes sizes;
  double* counts;
  double* concentrations;

  KINEMA_HOST_DEVICE Overflows operator()(std::int64_t run) const {
    const std::int32_t first = run > 0 ? ends[run - 1] : 0;
    const auto cell = std::int32_t(keys[first]);
    const double count = ends[run] - first;
    const double concentration = (sums != nullptr ? sums[run].value() : count) / sizes[cell];
    counts[cell] = count;
    concentrations[cell] = concentration;
    return {isFinite(concentration) ? 0 : 1};
  }
};

}  // namespace kinema
