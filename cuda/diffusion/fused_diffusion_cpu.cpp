// A thread marches a tile along axis 2. For each step it keeps the last three planes, from which the next
// step computes one plane; so memory is read and written once, and all else stays in the cache. A thin axis
// is made the rows of the tiles, which then span it and need no margin there.
#include "diffusion/fused_diffusion_cpu.h"

#include <algorithm>
#include <vector>

#include "core/simd.h"
#include "core/thread_pool.h"
#include "grid/index_box.h"

namespace kinema::host {
namespace {

/// Along the rows the margin has its full width even for fewer steps, which keeps vectors aligned.
constexpr int margin = mostFusedSteps;
constexpr int widestTileBytes = 2048;
constexpr int mostRowsPerTile = 64;

template <class Real>
struct RowWeights {
  const Real* toLow;
  const Real* toHigh;
  const Real* moves;
  Real across[4];  ///< to the rows before and after, then to the planes
  Real rate;
};

template <bool Masked, class Real>
KINEMA_HOST_DEVICE void stepRow(const RowWeights<Real> w, const Real* own,
                                const std::array<const Real*, 4> beside, Real* out, int begin, int end) {
  KINEMA_INDEPENDENT_ITERATIONS
  for (int i = begin; i < end; ++i) {
    Real change = w.toLow[i] * differenceInFluid<Masked>(own[i - 1], own[i]);
    change += w.toHigh[i] * differenceInFluid<Masked>(own[i + 1], own[i]);
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) change += w.across[n] * differenceInFluid<Masked>(beside[n][i], own[i]);
    out[i] = own[i] + w.rate * w.moves[i] * change;
  }
}

template <class Real, bool Masked>
class TileMarch {
public:
  TileMarch(const FusedDiffusion<Real>& job, const IndexBox& tile)
      : job_(job),
        tile_(tile),
        width_(tile.size(0)),
        pitch_(divideRoundingUp(width_, margin) * margin + 3 * margin),
        spansRows_(tile.size(1) == job.lattice.size[1]),
        rows_(tile.size(1) + 2 * spentRows(job.steps)) {
    static thread_local std::vector<Real> scratch;
    constexpr std::size_t lineBytes = 64;
    scratch.resize(std::max(scratch.size(), std::size_t(pitch_) * (3 * job.steps * rows_ + 5) + lineBytes));
    const std::size_t pastLine = reinterpret_cast<std::uintptr_t>(scratch.data()) % lineBytes;
    tables_ = scratch.data() + (lineBytes - pastLine) / sizeof(Real) + 2 * margin;
    for (int i = -margin; i < pitch_ - 2 * margin; ++i) {
      const Place& place = columns_.emplace_back(job.placeOf(0, tile.begin[0] + i));
      tables_[i] = place.toLow;
      tables_[i + pitch_] = place.toHigh;
      tables_[i + 2 * pitch_] = place.moves;
    }
    for (int j = 0; j < rows_; ++j)
      rowPlaces_.push_back(job.placeOf(1, tile.begin[1] + j - spentRows(job.steps)));
  }

  void run() {
    const int first = tile_.begin[2] - job_.steps;
    for (int k = first; k < tile_.end[2] + job_.steps; ++k) {
      load(k);
      for (int step = 1; step <= job_.steps && k - step >= first + step; ++step) advance(step, k - step);
    }
  }

private:
  using Place = typename FusedDiffusion<Real>::Place;

  Real* row(int step, int plane, int j) const {
    const int slot = 3 * step + (plane - tile_.begin[2] + job_.steps) % 3;
    return tables_ + std::ptrdiff_t(pitch_) * (4 + slot * rows_ + j);
  }

  /// How many rows at each side of the tile are no longer stepped. A flat grid has none.
  int spentRows(int step) const { return !spansRows_ ? step : tile_.size(1) > 1 ? 1 : 0; }

  /// Calls `use` with a function that gives a column's offset, so that the usual stride of 1 is a constant.
  template <class Use>
  void alongRow(const Use& use) const {
    const std::int64_t stride = job_.lattice.stride[0];
    stride == 1 ? use([](int i) { return i; }) : use([=](int i) { return i * stride; });
  }

  void load(int k) const {
    const Place plane = job_.placeOf(2, k);
    for (int j = 0; j < rows_; ++j) {
      const Place& place = rowPlaces_[j];
      const std::int64_t start = job_.lattice.sample(0, place.sourceIndex, plane.sourceIndex).index;
      const Real* in = job_.in + start;
      const Links* links = Masked ? job_.links + start : nullptr;
      const auto valueAt = [=](auto i) {
        return Masked ? choose(links[i] == 0, notANumber<Real>, in[i]) : in[i];
      };
      Real* to = row(0, k, j);
      to[-margin - 1] = to[pitch_ - 2 * margin] = 0;
      if (place.ghostSide >= 0 || plane.ghostSide >= 0) {
        std::fill_n(to - margin, columns_.size(),
                    job_.orGhost(job_.orGhost(0, 1, place.ghostSide), 2, plane.ghostSide));
        continue;
      }
      const int begin = tile_.begin[0];
      alongRow([&](const auto& offsetOf) {
        KINEMA_INDEPENDENT_ITERATIONS
        for (int i = 0; i < width_; ++i) to[i] = valueAt(offsetOf(begin + i));
      });
      for (int i = -margin; i < pitch_ - 2 * margin; i = i == -1 ? width_ : i + 1) {
        const Place& column = columns_[i + margin];
        to[i] = job_.orGhost(valueAt(column.sourceIndex * job_.lattice.stride[0]), 0, column.ghostSide);
      }
    }
  }

  void advance(int step, int k) const {
    const Place plane = job_.placeOf(2, k);
    const bool isLast = step == job_.steps;
    const bool writesDirectly = isLast && !Masked && job_.lattice.stride[0] == 1;
    for (int j = spentRows(step); j < rows_ - spentRows(step); ++j) {
      const Place& place = rowPlaces_[j];
      const RowWeights<Real> weights{tables_,
                                     tables_ + pitch_,
                                     tables_ + 2 * pitch_,
                                     {place.toLow, place.toHigh, plane.toLow, plane.toHigh},
                                     job_.rate * place.moves * plane.moves};
      const std::int64_t start = job_.lattice.sample(0, place.sourceIndex, plane.sourceIndex).index +
                                 tile_.begin[0] * job_.lattice.stride[0];
      Real* out = writesDirectly ? job_.out + start : isLast ? tables_ + 3 * pitch_ : row(step, k, j);
      const Real* own = row(step - 1, k, j);
      const std::ptrdiff_t rowStride = rows_ > 1 ? pitch_ : 0;
      stepRow<Masked>(weights, own,
                      {own - rowStride, own + rowStride, row(step - 1, k - 1, j), row(step - 1, k + 1, j)},
                      out, isLast ? 0 : -margin, isLast ? width_ : pitch_ - 2 * margin);
      if (!isLast) out[-margin - 1] = out[pitch_ - 2 * margin] = 0;
      if (isLast && !writesDirectly) store(out, start);
    }
    if (spansRows_ && rows_ > 1 && !isLast) renewOuterRows(step, k);
  }

  void renewOuterRows(int step, int k) const {
    for (const int j : {0, rows_ - 1}) {
      const Place& place = rowPlaces_[j];
      const Real* from = place.ghostSide >= 0 ? row(step - 1, k, j) : row(step, k, place.sourceIndex + 1);
      std::copy_n(from - margin, columns_.size(), row(step, k, j) - margin);
    }
  }

  /// Solids keep their values.
  void store(const Real* values, std::int64_t start) const {
    const Links* links = Masked ? job_.links + start : nullptr;
    const Real* in = job_.in + start;
    Real* out = job_.out + start;
    const int width = width_;
    alongRow([&](const auto& offsetOf) {
      KINEMA_INDEPENDENT_ITERATIONS
      for (int i = 0; i < width; ++i) {
        const auto at = offsetOf(i);
        out[at] = Masked ? choose(links[at] == 0, in[at], values[i]) : values[i];
      }
    });
  }

  const FusedDiffusion<Real>& job_;
  const IndexBox tile_;
  const int width_;
  const int pitch_;
  const bool spansRows_;
  const int rows_;
  Real* tables_;  ///< three rows of weights, one of results, and then the planes
  std::vector<Place> columns_;
  std::vector<Place> rowPlaces_;
};

}  // namespace

Fusion planFusion(const IndexBox& grid) {
  constexpr int thinnest = 16;  // for columns and planes, whose margins would be most of the work
  constexpr int thin = 32;
  std::array axes{0, 1, 2};
  for (const int axis : {2, 0}) {
    if (grid.size(axis) < std::min(thin, grid.size(axes[1]))) std::swap(axes[axis], axes[1]);
  }
  if (std::min(grid.size(axes[0]), grid.size(axes[2])) < thinnest) return {};
  return {mostFusedSteps, axes};
}

template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job, const IndexBox& needed) {
  if (needed.isEmpty()) return;
  const std::array size{needed.size(0), needed.size(1), needed.size(2)};
  IndexBox tiles{{},
                 {divideRoundingUp<int>(size[0], widestTileBytes / sizeof(Real)),
                  divideRoundingUp(size[1], mostRowsPerTile), 1}};
  // Each cut along axis 2 repeats a margin's work, so there are only enough to occupy the threads.
  const auto wanted = int(divideRoundingUp<std::int64_t>(2 * threadCount(), tiles.count()));
  tiles.end[2] =
      std::max(divideRoundingUp(size[2], 4096), std::min(wanted, divideRoundingUp(size[2], 2 * margin)));
  parallelFor(tiles.count(), [&](std::int64_t number) {
    context.poll();
    const std::array<int, 3> place = tiles.sampleAt(number);
    IndexBox tile;
    for (int a = 0; a < 3; ++a) {
      tile.begin[a] = needed.begin[a] + int(std::int64_t(size[a]) * place[a] / tiles.end[a]);
      tile.end[a] = needed.begin[a] + int(std::int64_t(size[a]) * (place[a] + 1) / tiles.end[a]);
    }
    const auto march = [](auto&& tileMarch) { withBestSimd([&] { tileMarch.run(); }); };
    job.links != nullptr ? march(TileMarch<Real, true>(job, tile)) : march(TileMarch<Real, false>(job, tile));
  });
}

template void diffuseFused(Context&, const FusedDiffusion<float>&, const IndexBox&);
template void diffuseFused(Context&, const FusedDiffusion<double>&, const IndexBox&);

}  // namespace kinema::host
