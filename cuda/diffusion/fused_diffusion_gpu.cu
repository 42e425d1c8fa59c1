// A block marches a tile along axis 2, and each thread keeps a small rectangle of it in registers: for each
// step, one plane's values and the change that it has gathered so far. When a plane arrives, each step
// finishes the plane before it and hands that to the next step. Only the rectangles' edges pass between
// threads. A grid that is thin along axis 0 has narrow tiles, and any other thin axis is the one marched
// along.
#include "diffusion/fused_diffusion_gpu.h"

#include <algorithm>

#include "core/devices/architecture.cuh"
#include "core/devices/occupancy.cuh"

namespace kinema::device {
namespace {

constexpr int depth = mostFusedSteps;
constexpr int blockThreads = 256;
/// From compute capability 12.0 the same code takes some thirty more registers, so a thread keeps fewer rows.
constexpr bool hasFewerRows = architecture >= 1200;

/// A thread's part of a row, which one 16-byte access moves.
template <class Value, int Width>
struct alignas(sizeof(Value) * Width) Strip {
  Value at[Width];
};

enum class Tile { Wide, Narrow, Flat };

template <class RealType, Tile Kind, bool Masked, bool MayBeFixed = true>
struct Shape {
  using Real = RealType;
  static constexpr bool flat = Kind == Tile::Flat;
  static constexpr bool masked = Masked;
  /// Whether a face may hold a fixed value. Always true with hasFewerRows, where only the variant without
  /// fixed faces would spill registers.
  static constexpr bool mayBeFixed = MayBeFixed || hasFewerRows;
  static constexpr int width = 16 / sizeof(Real);
  /// As many rows as the registers hold.
  static constexpr int rows = flat ? 1 : (masked ? 4 : 5) - (hasFewerRows ? 1 : 0);
  /// A band is the threads that lie side by side. On a flat grid each band has a tile of its own.
  static constexpr int lanes = Kind == Tile::Narrow ? 4 * depth / width : 32;
  static constexpr int bands = blockThreads / lanes;
  static constexpr int ownedByABand = lanes * width - 2 * depth;
  static constexpr int ownedColumns = ownedByABand * (flat ? bands : 1);
  static constexpr int ownedRows = flat ? 1 : bands * rows - 2 * depth;

  KINEMA_HOST_DEVICE static std::int64_t tilesOver(int columnCount, int rowCount) {
    return std::int64_t(divideRoundingUp(columnCount, ownedColumns)) * divideRoundingUp(rowCount, ownedRows);
  }
};

template <class S>
class ThreadTile {
public:
  using Real = typename S::Real;
  using Job = FusedDiffusion<Real>;
  using Place = typename Job::Place;
  using Row = Strip<Real, S::width>;
  using LinkRow = Strip<Links, S::width>;

  struct Plane {
    Row row[S::rows];
  };
  /// A plane as loaded from memory. Nothing reads it until the next iteration, so the loads overlap the
  /// arithmetic.
  struct Fetched {
    Plane values;
    LinkRow links[S::masked ? S::rows : 1];
    Place place;
  };

  /// In shared memory, since the planes need all the registers.
  struct Places {
    Place columns[S::flat ? S::bands : 1][S::width][S::lanes];
    Place rows[S::bands][S::rows];  ///< `sourceIndex` is where the row starts in its plane
  };

  /// Every thread of the block calls it.
  __device__ __forceinline__ ThreadTile(const Job& job, Places& places, int tileX, int tileY)
      : job_(job), places_(places) {
    const int inTileX = int(threadIdx.x) * S::width - depth;
    const int inTileY = S::flat ? 0 : int(threadIdx.y) * S::rows - depth;
    const int x = tileX * S::ownedColumns + (S::flat ? int(threadIdx.y) * S::ownedByABand : 0) + inTileX;
    const int y = tileY * S::ownedRows + inTileY;
    ownedWidth_ = unsigned(inTileX) < unsigned(S::ownedByABand) ? job.lattice.size[0] - x : 0;
#pragma unroll
    for (int c = 0; c < S::width; ++c) {
      if (S::flat || threadIdx.y == 0) places.columns[threadIdx.y][c][threadIdx.x] = job.placeOf(0, x + c);
    }
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      Place place = job.placeOf(1, y + r);
      place.sourceIndex *= int(job.lattice.stride[1]);
      if (threadIdx.x == 0) places.rows[threadIdx.y][r] = place;
      if (unsigned(inTileY + r) < unsigned(S::ownedRows) && y + r < job.lattice.size[1])
        ownedRows_ |= 1U << r;
    }
    __syncthreads();
    isAligned_ = (job.lattice.stride[1] | job.lattice.stride[2]) % S::width == 0 &&
                 columnAt(0).sourceIndex % S::width == 0 &&
                 columnAt(S::width - 1).sourceIndex == columnAt(0).sourceIndex + S::width - 1;
  }

  __device__ __forceinline__ void fetch(int k, Fetched& fetched) const {
    fetched.place = job_.placeOf(2, k);
    const std::int64_t start = fetched.place.sourceIndex * job_.lattice.stride[2];
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      fetched.values.row[r] = read(job_.in + start + rowAt(r).sourceIndex);
      if constexpr (S::masked) fetched.links[r] = read(job_.links + start + rowAt(r).sourceIndex);
    }
  }

  __device__ __forceinline__ Plane withSolidsAndGhosts(const Fetched& fetched, bool hasGhosts) const {
    Plane plane = fetched.values;
    if constexpr (S::masked)
      forEachSolid(fetched, [&](int r, int c) { plane.row[r].at[c] = notANumber<Real>; });
    if (!S::mayBeFixed || !hasGhosts) return plane;
    forEachCell([&](int r, int c) {
      Real& value = plane.row[r].at[c];
      value = job_.orGhost(job_.orGhost(value, 0, columnAt(c).ghostSide), 1, rowAt(r).ghostSide);
      value = job_.orGhost(value, 2, fetched.place.ghostSide);
    });
    return plane;
  }

  /// Takes `plane` into a step, and replaces it with the plane before it, stepped.
  __device__ __forceinline__ void pass(int step, Plane& plane, const Place& arriving, const Place& leaving) {
    const Real rate = step < job_.steps ? job_.rate * leaving.moves : 0;
    forEachCell([&](int r, int c) {
      Real& held = values_[step].row[r].at[c];
      Real& change = changes_[step].row[r].at[c];
      const Real arrived = plane.row[r].at[c];
      const Real difference = differenceInFluid<S::masked>(arrived, held);
      const Real ownRate = S::mayBeFixed ? rate * rowAt(r).moves * columnAt(c).moves : rate;
      plane.row[r].at[c] = fma(ownRate, fma(leaving.toHigh, difference, change), held);
      change = arriving.toLow * -difference;
      held = arrived;
    });
  }

  __device__ __forceinline__ const Row& edge(int step, int side) const {
    return values_[step].row[side * (S::rows - 1)];
  }

  /// Adds to a step's change what flows within its plane.
  __device__ __forceinline__ void gather(int step, const Row& before, const Row& after) {
    const Plane& plane = values_[step];
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      const Row& row = plane.row[r];
      const Real left = __shfl_up_sync(~0U, row.at[S::width - 1], 1);
      const Real right = __shfl_down_sync(~0U, row.at[0], 1);
      const Row& low = r == 0 ? before : plane.row[r == 0 ? 0 : r - 1];
      const Row& high = r == S::rows - 1 ? after : plane.row[r == S::rows - 1 ? 0 : r + 1];
      // Each difference is taken from low to high, so that two neighbours share it.
#pragma unroll
      for (int c = 0; c < S::width; ++c) {
        Real& change = changes_[step].row[r].at[c];
        const Real own = row.at[c];
        const Real west = c == 0 ? left : row.at[c == 0 ? 0 : c - 1];
        const Real east = c == S::width - 1 ? right : row.at[c == S::width - 1 ? 0 : c + 1];
        change = fma(-columnAt(c).toLow, differenceInFluid<S::masked>(own, west), change);
        change = fma(columnAt(c).toHigh, differenceInFluid<S::masked>(east, own), change);
        if constexpr (!S::flat) {
          change = fma(-rowAt(r).toLow, differenceInFluid<S::masked>(own, low.at[c]), change);
          change = fma(rowAt(r).toHigh, differenceInFluid<S::masked>(high.at[c], own), change);
        }
      }
    }
  }

  /// Whether the plane that the next calls of `pass` finish has solids.
  __device__ __forceinline__ bool solidsWillLeave() const {
    bool any = false;
    forEachCell([&](int r, int c) { any |= isNan(values_[depth - 1].row[r].at[c]); });
    return any;
  }

  __device__ __forceinline__ static void restoreSolids(const Fetched& stored, Plane& plane) {
    forEachSolid(stored, [&](int r, int c) { plane.row[r].at[c] = stored.values.row[r].at[c]; });
  }

  __device__ __forceinline__ void store(int k, const Plane& plane) const {
    Real* const first = job_.out + k * job_.lattice.stride[2] + columnAt(0).sourceIndex;
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      if ((ownedRows_ >> r & 1U) == 0 || ownedWidth_ <= 0) continue;
      Real* const row = first + rowAt(r).sourceIndex;
      if (isAligned_) {
        *reinterpret_cast<Row*>(row) = plane.row[r];
        continue;
      }
#pragma unroll
      for (int c = 0; c < S::width; ++c) {
        if (c < ownedWidth_) row[c] = plane.row[r].at[c];
      }
    }
  }

private:
  __device__ __forceinline__ const Place& columnAt(int c) const {
    return places_.columns[S::flat ? threadIdx.y : 0][c][threadIdx.x];
  }
  __device__ __forceinline__ const Place& rowAt(int r) const {
    return places_.rows[threadIdx.y][r];
  }

  template <class Visit>
  __device__ __forceinline__ static void forEachCell(const Visit& visit) {
#pragma unroll
    for (int n = 0; n < S::rows * S::width; ++n) visit(n / S::width, n % S::width);
  }

  template <class Visit>
  __device__ __forceinline__ static void forEachSolid(const Fetched& fetched, const Visit& visit) {
    // Always 0. Given a constant, the compiler moves each test up to its load, and waits there.
    const Links none = fetched.place.sourceIndex < 0 ? 1 : 0;
    forEachCell([&](int r, int c) {
      if (fetched.links[r].at[c] == none) visit(r, c);
    });
  }

  template <class Value>
  __device__ __forceinline__ Strip<Value, S::width> read(const Value* row) const {
    if (isAligned_) return *reinterpret_cast<const Strip<Value, S::width>*>(row + columnAt(0).sourceIndex);
    Strip<Value, S::width> strip;
#pragma unroll
    for (int c = 0; c < S::width; ++c) strip.at[c] = row[columnAt(c).sourceIndex];
    return strip;
  }

  const Job& job_;
  const Places& places_;
  int ownedWidth_;
  unsigned ownedRows_ = 0;
  bool isAligned_;
  Plane values_[depth] = {};
  Plane changes_[depth] = {};
};

template <class S>
__device__ __forceinline__ void march(const FusedDiffusion<typename S::Real>& job, int2 tile, int begin,
                                      int end, bool hasGhosts) {
  using Own = ThreadTile<S>;
  __shared__ typename Own::Row edges[depth][S::flat ? 1 : S::bands][2][S::lanes];
  __shared__ typename Own::Places inPlane;
  Own threadTile(job, inPlane, tile.x, tile.y);
  const int band = int(threadIdx.y);
  typename Own::Place places[depth + 1] = {};
  typename Own::Fetched next;
  threadTile.fetch(begin - depth, next);

  for (int k = begin - depth; k < end + depth; ++k) {
    typename Own::Plane plane = threadTile.withSolidsAndGhosts(next, hasGhosts);
#pragma unroll
    for (int step = depth; step > 0; --step) places[step] = places[step - 1];
    places[0] = next.place;
    // With solids, `next` first reloads the solids' own values, which NaN has stood in for.
    const bool restores = S::masked && k - depth >= begin && threadTile.solidsWillLeave();
    if (!S::masked || restores) threadTile.fetch(S::masked ? k - depth : k + 1, next);
#pragma unroll
    for (int step = 0; step < depth; ++step) threadTile.pass(step, plane, places[step], places[step + 1]);
    if constexpr (S::masked) {
      if (restores) Own::restoreSolids(next, plane);
      threadTile.fetch(k + 1, next);
    }
    if (k - depth >= begin) threadTile.store(k - depth, plane);

    if constexpr (S::flat) {
#pragma unroll
      for (int step = 0; step < depth; ++step) threadTile.gather(step, {}, {});
    } else {
      __syncthreads();
#pragma unroll
      for (int n = 0; n < 2 * depth; ++n)
        edges[n / 2][band][n % 2][threadIdx.x] = threadTile.edge(n / 2, n % 2);
      __syncthreads();
#pragma unroll
      for (int step = 0; step < depth; ++step) {
        const typename Own::Row before = edges[step][max(band - 1, 0)][1][threadIdx.x];
        const typename Own::Row after = edges[step][min(band + 1, S::bands - 1)][0][threadIdx.x];
        threadTile.gather(step, before, after);
      }
    }
  }
}

/// All the tiles' planes are divided evenly among the blocks, so a block may finish one tile and begin the
/// next.
template <class S>
__global__ void __launch_bounds__(blockThreads, 1)
    marchKernel(const FusedDiffusion<typename S::Real> job, int tilesAlongX, std::int64_t tiles,
                bool hasGhosts) {
  // The host counted tiles of an H100's shape, which have more rows.
  if constexpr (hasFewerRows) tiles = S::tilesOver(job.lattice.size[0], job.lattice.size[1]);
  const int planes = job.lattice.size[2];
  std::int64_t done = tiles * planes * blockIdx.x / gridDim.x;
  for (std::int64_t left = tiles * planes * (blockIdx.x + 1) / gridDim.x - done; left > 0;) {
    const int tile = int(done / planes);
    const int begin = int(done % planes);
    const int count = int(min(left, std::int64_t(planes - begin)));
    march<S>(job, make_int2(tile % tilesAlongX, tile / tilesAlongX), begin, begin + count, hasGhosts);
    done += count;
    left -= count;
    __syncthreads();
  }
}

bool hasGhosts(const Lattice& lattice) {
  return std::any_of(lattice.ghost, lattice.ghost + 3,
                     [](const bool* sides) { return sides[0] || sides[1]; });
}

bool hasFixedFaces(const Lattice& lattice) {
  for (int axis = 0; axis < 3; ++axis) {
    if (lattice.firstFree[axis] > 0 || lattice.lastFree[axis] < lattice.size[axis] - 1) return true;
  }
  return hasGhosts(lattice);
}

template <class S>
void launch(const FusedDiffusion<typename S::Real>& job) {
  const int* size = job.lattice.size;
  marchKernel<S><<<blocksAtOnce(marchKernel<S>, blockThreads), dim3(S::lanes, S::bands), 0, cudaStream()>>>(
      job, divideRoundingUp(size[0], S::ownedColumns), S::tilesOver(size[0], size[1]),
      hasGhosts(job.lattice));
  checkLaunch();
}

template <class Real, bool Masked>
void launchBestShape(const FusedDiffusion<Real>& job) {
  using Wide = Shape<Real, Tile::Wide, Masked>;
  using Narrow = Shape<Real, Tile::Narrow, Masked>;
  const int* size = job.lattice.size;
  if (size[1] == 1) return launch<Shape<Real, Tile::Flat, Masked>>(job);
  if (Narrow::tilesOver(size[0], size[1]) < Wide::tilesOver(size[0], size[1])) return launch<Narrow>(job);
  hasFixedFaces(job.lattice) ? launch<Wide>(job) : launch<Shape<Real, Tile::Wide, Masked, false>>(job);
}

}  // namespace

Fusion planFusion(const IndexBox& grid) {
  using Wide = Shape<float, Tile::Wide, false>;
  using Narrow = Shape<float, Tile::Narrow, false>;
  constexpr std::int64_t fewestSamples = 1 << 20;                    // to fill a card
  constexpr std::int64_t mostInt = std::numeric_limits<int>::max();  // a row's start in its plane is an int
  if (grid.count() < fewestSamples || (grid.size(0) + 1LL) * (grid.size(1) + 1LL) > mostInt) return {};
  if (grid.size(1) == 1) return {std::min(grid.size(0), grid.size(2)) >= 4 * depth ? depth : 1};

  const bool turns = grid.size(1) < std::min(Wide::ownedRows, grid.size(2)) && 4 * grid.count() < mostInt;
  const std::array axes = turns ? std::array{0, 2, 1} : std::array{0, 1, 2};
  const int rows = grid.size(axes[1]);
  const std::int64_t stepped =
      std::min(Wide::tilesOver(grid.size(0), rows), Narrow::tilesOver(grid.size(0), rows)) * blockThreads *
      Wide::width * Wide::rows * (grid.size(axes[2]) + 2 * depth);
  constexpr int mostWasteThatPays = 4;
  return stepped <= mostWasteThatPays * grid.count() ? Fusion{depth, axes} : Fusion{};
}

template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job) {
  job.links != nullptr ? launchBestShape<Real, true>(job) : launchBestShape<Real, false>(job);
  const int* size = job.lattice.size;
  context.paceGpu(2.0 * size[0] * size[1] * size[2]);
}

template void diffuseFused(Context&, const FusedDiffusion<float>&);
template void diffuseFused(Context&, const FusedDiffusion<double>&);

}  // namespace kinema::device
