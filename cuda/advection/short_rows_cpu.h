// Conservative sweeps on a grid whose rows are too short to fill a vector. A sweep looks along one axis
// alone, so the samples can be transposed or joined into longer rows, and the same arithmetic run on those.
#pragma once

#include "advection/conservative_sweep.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

template <class Real, int Axis, SweepPhase Phase, bool Masked>
inline constexpr int onlyAxis<Sweep<Real, Axis, Phase, Masked>> = Axis;

inline constexpr int longestShortRow = 32;

inline bool isFreeAlong(const Lattice& lattice, int axis, int first, int last) {
  return lattice.firstFree[axis] <= first && last <= lattice.lastFree[axis];
}

/// Collects rows as the columns of a small grid, and sweeps that along its axis 1.
template <class Real, SweepPhase Phase, bool Masked>
class TurnedRows {
public:
  explicit TurnedRows(const Sweep<Real, 0, Phase, Masked>& sweep) : sweep_(sweep) {}

  /// The row must not lie on a face that holds a fixed value.
  void add(std::int64_t firstIndex) {
    rows_[count_++] = firstIndex;
    if (count_ == mostRows) finish();
  }

  void finish() {
    if (count_ == 0) return;
    turn(sweep_.in, in_);
    turn(sweep_.velocity, velocity_);
    if constexpr (Phase != SweepPhase::First) turn(sweep_.densityIn, densityIn_);
    if constexpr (Masked)
      forEachSample([&](std::int64_t index, int n) { links_[n] = turned(sweep_.links[index]); });

    const Real* faces = sweep_.faces.value[0];
    Sweep<Real, 1, Phase, Masked> sweep{};
    sweep.lattice = turnedLattice();
    sweep.tables = sweep_.tables;
    sweep.links = links_;
    sweep.velocity = velocity_;
    sweep.step = sweep_.step;
    sweep.faces = {{{}, {faces[0], faces[1]}, {}}};
    sweep.in = in_;
    sweep.densityIn = densityIn_;
    sweep.out = out_;
    sweep.densityOut = densityOut_;
    runRows(sweep, {{0, 0, 0}, {count_, sweep_.lattice.size[0], 1}});

    turnBack(out_, sweep_.out);
    if constexpr (Phase != SweepPhase::Last) turnBack(densityOut_, sweep_.densityOut);
    count_ = 0;
  }

private:
  static constexpr int mostRows = 48;
  static constexpr int mostSamples = mostRows * longestShortRow;

  static Links turned(Links links) {
    return (links & 1U << ownLink) | Links(isOpen(links, 0, -1)) << (ownLink - linkStride(1)) |
           Links(isOpen(links, 0, 1)) << (ownLink + linkStride(1));
  }

  Lattice turnedLattice() const {
    const Lattice& from = sweep_.lattice;
    return {{count_, from.size[0], 1},
            {1, mostRows, mostSamples},
            {false, from.periodic[0], false},
            {{}, {from.ghost[0][0], from.ghost[0][1]}, {}},
            {0, from.firstFree[0], 0},
            {count_ - 1, from.lastFree[0], 0},
            {1, 2, 3}};
  }

  /// Calls `visit(index in the grid, index here)`.
  template <class Visit>
  void forEachSample(const Visit& visit) const {
    const int length = sweep_.lattice.size[0];
    for (int row = 0; row < count_; ++row) {
      for (int i = 0; i < length; ++i) visit(rows_[row] + i, i * mostRows + row);
    }
  }

  void turn(const Real* from, Real* to) const {
    forEachSample([&](std::int64_t index, int n) { to[n] = from[index]; });
  }

  void turnBack(const Real* from, Real* to) const {
    forEachSample([&](std::int64_t index, int n) { to[index] = from[n]; });
  }

  const Sweep<Real, 0, Phase, Masked>& sweep_;
  int count_ = 0;
  std::int64_t rows_[mostRows];
  alignas(64) Links links_[mostSamples];
  alignas(64) Real velocity_[mostSamples];
  alignas(64) Real in_[mostSamples];
  alignas(64) Real densityIn_[mostSamples];
  alignas(64) Real out_[mostSamples];
  alignas(64) Real densityOut_[mostSamples];
};

template <class Real, SweepPhase Phase, bool Masked>
void runTile(const Sweep<Real, 0, Phase, Masked>& sweep, const Tile& tile) {
  const Lattice& lattice = sweep.lattice;
  if (lattice.size[0] > longestShortRow) return runRows(sweep, tile);
  TurnedRows<Real, Phase, Masked> turned(sweep);
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      if (isFreeAlong(lattice, 1, j, j) && isFreeAlong(lattice, 2, k, k)) {
        turned.add(lattice.sample(0, j, k).index);
      } else {
        runRows(sweep, {{0, j, k}, {lattice.size[0], j + 1, k + 1}});
      }
    }
  }
  turned.finish();
}

/// Whether the rows are short, follow each other in memory, and have no fixed ends.
inline bool rowsCanJoin(const Lattice& lattice) {
  const int length = lattice.size[0];
  return length <= longestShortRow && lattice.stride[1] == length && isFreeAlong(lattice, 0, 0, length - 1);
}

/// Runs each plane of the tile as one row. Besides `rowsCanJoin`, the sweep must treat every row of the tile
/// as it does the tile's first.
template <class Operation>
void runJoined(Operation sweep, const Tile& tile) {
  const int length = sweep.lattice.size[0] * (tile.end[1] - tile.begin[1]);
  sweep.lattice.size[0] = length;
  sweep.lattice.lastFree[0] = length - 1;
  runRows(sweep, {{0, tile.begin[1], tile.begin[2]}, {length, tile.begin[1] + 1, tile.end[2]}});
}

/// Whether a sweep reads the same from its tables for all of these samples.
template <class Real>
bool areAlike(const AxisTables<Real>& tables, int begin, int end) {
  const auto isConstant = [&](const Real* table) {
    return std::equal(table + begin - 1, table + end, table + begin);
  };
  return isConstant(tables.fraction) && isConstant(tables.area) && isConstant(tables.volume);
}

template <class Real, SweepPhase Phase, bool Masked>
void runTile(const Sweep<Real, 1, Phase, Masked>& sweep, const Tile& tile) {
  constexpr int reach = Sweep<Real, 1, Phase, Masked>::reach;
  const int begin = std::max(tile.begin[1], reach);
  const int end = std::min(tile.end[1], sweep.lattice.size[1] - reach);
  if (!rowsCanJoin(sweep.lattice) || begin >= end || !areAlike(sweep.tables, begin, end))
    return runRows(sweep, tile);
  const auto rows = [&](int from, int to) {
    return Tile{{0, from, tile.begin[2]}, {tile.end[0], to, tile.end[2]}};
  };
  runRows(sweep, rows(tile.begin[1], begin));
  runJoined(sweep, rows(begin, end));
  runRows(sweep, rows(end, tile.end[1]));
}

template <class Real, SweepPhase Phase, bool Masked>
void runTile(const Sweep<Real, 2, Phase, Masked>& sweep, const Tile& tile) {
  const bool joins =
      rowsCanJoin(sweep.lattice) && isFreeAlong(sweep.lattice, 1, tile.begin[1], tile.end[1] - 1);
  joins ? runJoined(sweep, tile) : runRows(sweep, tile);
}

}  // namespace kinema::host
