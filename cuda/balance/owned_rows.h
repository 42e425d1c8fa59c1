// Passes that walk a rank's own samples row by row.
#pragma once

#include "balance/grid_volumes.h"
#include "core/algorithms/items.h"
#include "core/algorithms/sums.h"

namespace kinema {

/// Each item takes every `lanes`th sample of a stretch of an owned row, so that a card reads whole lines.
struct OwnedRows {
  static constexpr int stretch = 2048;

  struct Piece {
    Sample first;  ///< of the whole row
    int begin;
    int end;
  };

  GridVolumes volumes;
  int lanes;

  KINEMA_HOST_DEVICE int owned(int axis) const {
    return volumes.axes[axis].ownedEnd - volumes.axes[axis].ownedBegin;
  }
  KINEMA_HOST_DEVICE int stretches() const { return divideRoundingUp(owned(0), stretch); }
  std::int64_t items() const { return std::int64_t(lanes) * stretches() * owned(1) * owned(2); }
  ItemCost cost() const { return {double(smaller(owned(0), stretch)) / lanes}; }

  KINEMA_HOST_DEVICE Piece pieceOf(std::int64_t item) const {
    const std::int64_t row = item / lanes / stretches();
    const int begin = volumes.axes[0].ownedBegin + int(item / lanes % stretches()) * stretch;
    return {volumes.lattice.sample(0, volumes.axes[1].ownedBegin + int(row % owned(1)),
                                   volumes.axes[2].ownedBegin + int(row / owned(1))),
            begin + int(item % lanes), smaller(begin + stretch, volumes.axes[0].ownedEnd)};
  }
};

template <class Real>
struct IntegrateRows : OwnedRows {
  using Result = Total;
  const Real* values;

  KINEMA_HOST_DEVICE Total operator()(std::int64_t item) const {
    const auto [first, begin, end] = pieceOf(item);
    const double* widths = volumes.axes[0].width;
    double sums[4] = {};
    int i = begin;
    if (volumes.links == nullptr && volumes.capacityFactor.values == nullptr) {
      for (; i + 3 * lanes < end; i += 4 * lanes) {
        KINEMA_UNROLL
        for (int n = 0; n < 4; ++n) sums[n] += widths[i + n * lanes] * values[first.index + i + n * lanes];
      }
    }
    for (; i < end; i += lanes) {
      const std::int64_t index = first.index + i;
      const double term = widths[i] * values[index] * volumes.capacityFactor[index];
      sums[0] += choose(volumes.links == nullptr || volumes.links[index] != 0, term, 0.0);
    }
    return {(sums[0] + sums[1] + sums[2] + sums[3]) * volumes.section(first, 0)};
  }
};

/// The integrals of what a correction adds, and of what it takes away.
struct CorrectionSums {
  double added;
  double taken;

  KINEMA_HOST_DEVICE void merge(const CorrectionSums& other) {
    added += other.added;
    taken += other.taken;
  }
};

/// A solid's value is the same in both, or NaN, and so counts for nothing.
template <class Real>
struct SumCorrections : OwnedRows {
  using Result = CorrectionSums;
  const Real* plain;
  const Real* corrected;

  KINEMA_HOST_DEVICE CorrectionSums operator()(std::int64_t item) const {
    const auto [first, begin, end] = pieceOf(item);
    double added = 0;
    double taken = 0;
    for (int i = begin; i < end; i += lanes) {
      const double change = volumes.axes[0].width[i] * (corrected[first.index + i] - plain[first.index + i]);
      added += choose(change > 0, change, 0.0);
      taken -= choose(change < 0, change, 0.0);
    }
    return {added * volumes.section(first, 0), taken * volumes.section(first, 0)};
  }
};

/// Undoes a fraction of the corrections that have this sign.
template <class Real>
struct ScaleCorrections : OwnedRows {
  const Real* plain;
  Real* corrected;
  Real sign;
  Real fraction;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    const auto [first, begin, end] = pieceOf(item);
    for (std::int64_t index = first.index + begin; index < first.index + end; index += lanes) {
      const Real change = corrected[index] - plain[index];
      if (sign * change > 0) corrected[index] = plain[index] + (1 - fraction) * change;
    }
  }
};

}  // namespace kinema
