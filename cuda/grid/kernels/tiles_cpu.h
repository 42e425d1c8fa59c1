// Cuts a grid into tiles for the threads, and runs each row as a loop that the compiler vectorises.
#pragma once

#include <algorithm>
#include <mutex>
#include <type_traits>

#include "core/simd.h"
#include "core/thread_pool.h"
#include "grid/kernels/launch_cpu.h"
#include "grid/lattice.h"

namespace kinema::host {

struct Tile {
  int begin[3];
  int end[3];
};

inline constexpr int longestRow = 2048;

/// A tile's few planes stay in a core's cache while the stencil passes over them.
void forEachTile(Context& context, const Lattice& lattice, const std::function<void(const Tile&)>& visit);

/// Specialised for a stencil that looks along one axis alone, which matters where rows are short.
template <class Operation>
inline constexpr int onlyAxis = -1;

/// Calls `take(place in the tile's row, index, result)` for each sample. The operation is a copy, so that
/// the compiler knows that no store changes it.
template <class Operation, class Take>
KINEMA_HOST_DEVICE void visitTile(const Operation operation, const Tile tile, const Take& take) {
  constexpr int reach = Operation::reach;
  constexpr int axis = onlyAxis<Operation>;
  const Lattice& lattice = operation.lattice;
  const int innerBegin = std::clamp(axis > 0 ? lattice.firstFree[0] : reach, tile.begin[0], tile.end[0]);
  const int innerEnd =
      std::clamp(axis > 0 ? lattice.lastFree[0] + 1 : lattice.size[0] - reach, innerBegin, tile.end[0]);
  const auto visitEnds = [&](int firstRow, int endRow, int k) {
    for (int i = tile.begin[0]; i < tile.end[0]; ++i) {
      if (i == innerBegin && (i = innerEnd) == tile.end[0]) break;
      KINEMA_INDEPENDENT_ITERATIONS
      for (int j = firstRow; j < endRow; ++j) {
        const Sample s = operation.lattice.sample(i, j, k);
        take(operation, i - tile.begin[0], s.index, operation.template compute<0>(s));
      }
    }
  };
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      KINEMA_INDEPENDENT_ITERATIONS
      for (int i = innerBegin; i < innerEnd; ++i) {
        const Sample s = operation.lattice.sample(i, j, k);
        take(operation, i - tile.begin[0], s.index, operation.template compute<(reach > 0 ? 1 : 0)>(s));
      }
      if constexpr (reach > 0 && axis != 0) visitEnds(j, j + 1, k);
    }
    // The rows' ends all have their neighbours at the same offsets, so they vectorise across the rows.
    if constexpr (axis == 0) visitEnds(tile.begin[1], tile.end[1], k);
  }
}

template <class Operation>
void runRows(const Operation& operation, const Tile& tile) {
  const auto store = [](const Operation& local, int, std::int64_t index, const auto& result) {
    local.store(index, result);
  };
  withBestSimd([&] { visitTile(operation, tile, store); }, tile.end[0] - tile.begin[0]);
}

/// Overloaded for an operation that has a quicker way to compute the same bits.
template <class Operation>
void runTile(const Operation& operation, const Tile& tile) {
  runRows(operation, tile);
}

template <class Operation>
void run(Context& context, const Operation& operation) {
  forEachTile(context, operation.lattice, [&](const Tile& tile) { runTile(operation, tile); });
}

template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation) {
  using Result = decltype(operation.template compute<0>(Sample{}));
  using Real = std::decay_t<decltype(Result::value[0])>;
  std::array<double, Result::count> overall{};
  overall.fill(-infinity<double>);
  std::mutex mutex;
  forEachTile(context, operation.lattice, [&](const Tile& tile) {
    // A maximum for each column vectorises; one running maximum would not.
    const int width = tile.end[0] - tile.begin[0];
    Real columns[Result::count][longestRow];
    for (Real* column : columns) std::fill_n(column, width, -infinity<Real>);
    withBestSimd([&] {
      visitTile(operation, tile, [&](const Operation&, int place, std::int64_t, const Result& result) {
        KINEMA_UNROLL
        for (int n = 0; n < Result::count; ++n)
          columns[n][place] = larger(Real(columns[n][place]), result.value[n]);
      });
    });
    const std::lock_guard lock(mutex);
    for (int n = 0; n < Result::count; ++n) {
      overall[n] = std::max<double>(overall[n], *std::max_element(columns[n], columns[n] + width));
    }
  });
  return overall;
}

}  // namespace kinema::host

#define KINEMA_RUN_ON_HOST(...) template void run(Context&, const __VA_ARGS__&);
#define KINEMA_REDUCE_ON_HOST(...) template std::array<double, 4> reduceMax(Context&, const __VA_ARGS__&);
