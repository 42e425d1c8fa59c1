// A layout of sparse rows that suits vectors.
#pragma once

#include <functional>

#include "core/algorithms/for_each.h"
#include "linear/sparse_matrix.h"

namespace kinema {

/// Rows in slices, each stored column by column and padded to its longest row (sliced ELLPACK). So a warp, or
/// a CPU's vector, reads whole lines, and needs no sum across lanes.
template <class Real>
struct SlicedRows {
  static constexpr int lanes = 32;

  const std::uint32_t* starts;  ///< of the slices, in whole columns; null if there are no rows
  const std::int32_t* columns;
  const Real* weights;

  KINEMA_HOST_DEVICE std::int64_t begin(std::int64_t slice) const {
    return std::int64_t(starts[slice]) * lanes;
  }

  /// Σ weight·(x[column] − level)
  KINEMA_HOST_DEVICE Real sum(std::int64_t row, const Real* x, Real level) const {
    // A card waits on memory twice for each batch, so a short last one is masked and not taken singly.
    constexpr std::uint32_t batch = 5;
    const std::uint32_t first = starts[std::uint32_t(row) / lanes];
    const std::uint32_t length = starts[std::uint32_t(row) / lanes + 1] - first;
    std::size_t n = std::size_t(first) * lanes + std::uint32_t(row) % lanes;
    Real total = 0;
    for (std::uint32_t done = 0; done < length; done += batch, n += batch * lanes) {
      std::int32_t places[batch] = {};
      Real factors[batch] = {};
      KINEMA_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k) {
        if (done + k < length) places[k] = columns[n + k * lanes], factors[k] = weights[n + k * lanes];
      }
      KINEMA_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k) {
        if (done + k < length) total += factors[k] * (x[places[k]] - level);
      }
    }
    return total;
  }

  /// Adds the same for all the rows of a slice.
  void addSums(std::int64_t slice, const Real* x, const Real* levels, Real* totals) const {
    for (std::int64_t n = begin(slice), end = begin(slice + 1); n < end; n += lanes) {
      KINEMA_INDEPENDENT_ITERATIONS
      for (int lane = 0; lane < lanes; ++lane)
        totals[lane] += weights[n + lane] * (x[columns[n + lane]] - levels[lane]);
    }
  }
};

/// Owns SlicedRows.
template <class Real>
struct SlicedMatrix {
  static constexpr int lanes = SlicedRows<Real>::lanes;

  std::int64_t count = 0;
  std::int64_t entries = 0;  ///< padding included
  Buffer starts{};
  Buffer columns{};
  Buffer weights{};

  /// The starts of the slices of rows that are in host memory.
  static std::vector<std::uint32_t> plan(const std::uint32_t* rowStarts, std::int64_t count);

  /// From rows in host memory, each times `scaleOf(row)`, to the context's device.
  template <class Given>
  static SlicedMatrix of(Context& context, const SparseRows<Given>& rows, std::int64_t count,
                         const std::function<double(std::int64_t)>& scaleOf);

  SlicedRows<Real> view() const {
    return {starts.as<std::uint32_t>(), columns.as<std::int32_t>(), weights.as<Real>()};
  }

  /// Calls `visit(slice, rows)` on all of the host's threads, vectorised.
  template <class Visit>
  void forEachSlice(Context& context, const Visit& visit) const {
    constexpr std::int64_t entriesPerTask = 1 << 15;
    const std::int64_t slicesPerTask = entriesPerTask / lanes * count / (entries + count + 1) + 1;
    parallelForRanges(count, slicesPerTask * lanes, [&](std::int64_t begin, std::int64_t end) {
      context.poll();
      host::withBestSimd([&, visit] {
        std::int64_t first = begin;
        for (; first + lanes <= end; first += lanes) visit(first / lanes, lanes);
        if (first < end) visit(first / lanes, int(end - first));
      });
    });
  }
};

}  // namespace kinema
