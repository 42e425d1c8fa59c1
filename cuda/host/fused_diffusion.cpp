// A thread marches a tile along axis 2. For each step it keeps the last three planes, from which the next
// step makes one; so memory is read and written once, and all else stays in the cache.
#include "host/fused_diffusion.h"

#include <algorithm>
#include <vector>

#include "host/simd.h"
#include "math/index_box.h"
#include "runtime/thread_pool.h"

namespace kinema::host {
namespace {

/// Along the rows the margin is always whole, which keeps vectors aligned.
constexpr int margin = mostFusedSteps;
constexpr int widestTileBytes = 2048;
constexpr int mostRowsInATile = 64;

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
        rowsAStep_(job.lattice.size[1] > 1 ? 1 : 0),
        rows_(tile.size(1) + 2 * rowsAStep_ * job.steps) {
    static thread_local std::vector<Real> scratch;
    constexpr std::size_t lineBytes = 64;
    scratch.resize(std::max(scratch.size(), std::size_t(pitch_) * (3 * job.steps * rows_ + 4) + lineBytes));
    const std::size_t pastLine = reinterpret_cast<std::uintptr_t>(scratch.data()) % lineBytes;
    tables_ = scratch.data() + (lineBytes - pastLine) / sizeof(Real) + 2 * margin;
    for (int i = -margin; i < pitch_ - 2 * margin; ++i) {
      const Place& place = columns_.emplace_back(job.placeOf(0, tile.begin[0] + i));
      tables_[i] = place.toLow;
      tables_[i + pitch_] = place.toHigh;
      tables_[i + 2 * pitch_] = place.moves;
    }
    for (int j = 0; j < rows_; ++j)
      rowPlaces_.push_back(job.placeOf(1, tile.begin[1] + j - rowsAStep_ * job.steps));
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
    return tables_ + std::ptrdiff_t(pitch_) * (3 + slot * rows_ + j);
  }

  void load(int k) const {
    const Place plane = job_.placeOf(2, k);
    for (int j = 0; j < rows_; ++j) {
      const Place& place = rowPlaces_[j];
      const std::int64_t start = job_.lattice.sample(0, place.home, plane.home).index;
      const Real* in = job_.in + start;
      const Links* links = Masked ? job_.links + start : nullptr;
      const auto valueAt = [=](int i) {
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
      KINEMA_INDEPENDENT_ITERATIONS
      for (int i = 0; i < width_; ++i) to[i] = valueAt(begin + i);
      for (int i = -margin; i < pitch_ - 2 * margin; i = i == -1 ? width_ : i + 1) {
        const Place& column = columns_[i + margin];
        to[i] = job_.orGhost(valueAt(column.home), 0, column.ghostSide);
      }
    }
  }

  void advance(int step, int k) const {
    const Place plane = job_.placeOf(2, k);
    const bool isLast = step == job_.steps;
    for (int j = rowsAStep_ * step; j < rows_ - rowsAStep_ * step; ++j) {
      const Place& place = rowPlaces_[j];
      const RowWeights<Real> weights{tables_,
                                     tables_ + pitch_,
                                     tables_ + 2 * pitch_,
                                     {place.toLow, place.toHigh, plane.toLow, plane.toHigh},
                                     job_.rate * place.moves * plane.moves};
      const std::int64_t start = job_.lattice.sample(tile_.begin[0], place.home, plane.home).index;
      Real* out = isLast ? job_.out + start : row(step, k, j);
      const Real* own = row(step - 1, k, j);
      const std::ptrdiff_t rowStride = rowsAStep_ * pitch_;
      stepRow<Masked>(weights, own,
                      {own - rowStride, own + rowStride, row(step - 1, k - 1, j), row(step - 1, k + 1, j)},
                      out, isLast ? 0 : -margin, isLast ? width_ : pitch_ - 2 * margin);
      if (!isLast) out[-margin - 1] = out[pitch_ - 2 * margin] = 0;
      if (Masked && isLast) keepSolids(start);
    }
  }

  void keepSolids(std::int64_t start) const {
    const Links* links = job_.links + start;
    const Real* in = job_.in + start;
    Real* out = job_.out + start;
    const int width = width_;
    KINEMA_INDEPENDENT_ITERATIONS
    for (int i = 0; i < width; ++i) out[i] = choose(links[i] == 0, in[i], out[i]);
  }

  const FusedDiffusion<Real>& job_;
  const IndexBox tile_;
  const int width_;
  const int pitch_;
  const int rowsAStep_;  ///< how many rows of margin a step uses up: none on a flat grid
  const int rows_;
  Real* tables_;  ///< three rows of weights, and then the planes
  std::vector<Place> columns_;
  std::vector<Place> rowPlaces_;
};

}  // namespace

template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job) {
  const int* size = job.lattice.size;
  IndexBox tiles{{},
                 {divideRoundingUp<int>(size[0], widestTileBytes / sizeof(Real)),
                  divideRoundingUp(size[1], mostRowsInATile), 1}};
  // Each cut along axis 2 repeats a margin's work, so there are only enough to occupy the threads.
  const auto wanted = int(divideRoundingUp<std::int64_t>(2 * threadCount(), tiles.count()));
  tiles.end[2] =
      std::max(divideRoundingUp(size[2], 4096), std::min(wanted, divideRoundingUp(size[2], 2 * margin)));
  parallelFor(tiles.count(), [&](std::int64_t number) {
    context.poll();
    const std::array<int, 3> place = tiles.sampleAt(number);
    IndexBox tile;
    for (int a = 0; a < 3; ++a) {
      tile.begin[a] = int(std::int64_t(size[a]) * place[a] / tiles.end[a]);
      tile.end[a] = int(std::int64_t(size[a]) * (place[a] + 1) / tiles.end[a]);
    }
    const auto march = [](auto&& tileMarch) { withBestSimd([&] { tileMarch.run(); }); };
    job.links != nullptr ? march(TileMarch<Real, true>(job, tile)) : march(TileMarch<Real, false>(job, tile));
  });
}

template void diffuseFused(Context&, const FusedDiffusion<float>&);
template void diffuseFused(Context&, const FusedDiffusion<double>&);

}  // namespace kinema::host
