// A block marches a tile along axis 2, and each thread keeps a patch of it in registers: for each step, one
// plane's values and the change that it has gathered so far. When a plane arrives, each step finishes the
// plane before it and hands that to the next step. Only the patches' edges pass between threads.
#include "device/fused_diffusion.h"

#include <algorithm>

#include "runtime/cuda_calls.cuh"

namespace kinema::device {
namespace {

constexpr int depth = mostFusedSteps;
constexpr int lanes = 32;
constexpr int warps = 8;

/// A thread's part of a row, which one 16-byte access moves.
template <class Value, int Width>
struct alignas(sizeof(Value) * Width) Strip {
  Value at[Width];
};

template <class RealType, bool Flat, bool Masked>
struct Shape {
  using Real = RealType;
  static constexpr bool flat = Flat;
  static constexpr bool masked = Masked;
  static constexpr int width = 16 / sizeof(Real);
  /// As many as the registers hold.
  static constexpr int rows = Flat ? 1 : Masked ? 4 : 5;
  /// On a flat grid each warp has a tile of its own.
  static constexpr int ownedByAWarp = lanes * width - 2 * depth;
  static constexpr int ownedColumns = ownedByAWarp * (Flat ? warps : 1);
  static constexpr int ownedRows = Flat ? 1 : warps * rows - 2 * depth;
};

template <class S>
class Patch {
public:
  using Real = typename S::Real;
  using Job = FusedDiffusion<Real>;
  using Place = typename Job::Place;
  using Row = Strip<Real, S::width>;
  using LinkRow = Strip<Links, S::width>;

  struct Plane {
    Row row[S::rows];
  };
  /// As it is loaded. Nothing looks at it until the next turn, so the loads overlap a turn's arithmetic.
  struct Fetched {
    Plane values;
    LinkRow links[S::masked ? S::rows : 1];
    Place place;
  };

  /// In shared memory, since the planes need all the registers.
  struct Places {
    Place columns[S::flat ? warps : 1][S::width][lanes];
    Place rows[warps][S::rows];  ///< `home` is where the row starts in its plane
  };

  /// Every thread of the block calls it.
  __device__ __forceinline__ Patch(const Job& job, Places& places, int tileX, int tileY)
      : job_(job), places_(places) {
    const int inTileX = int(threadIdx.x) * S::width - depth;
    const int inTileY = S::flat ? 0 : int(threadIdx.y) * S::rows - depth;
    const int x = tileX * S::ownedColumns + (S::flat ? int(threadIdx.y) * S::ownedByAWarp : 0) + inTileX;
    const int y = tileY * S::ownedRows + inTileY;
    ownedWidth_ = unsigned(inTileX) < unsigned(S::ownedByAWarp) ? job.lattice.size[0] - x : 0;
#pragma unroll
    for (int c = 0; c < S::width; ++c) {
      if (S::flat || threadIdx.y == 0) places.columns[threadIdx.y][c][threadIdx.x] = job.placeOf(0, x + c);
    }
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      Place place = job.placeOf(1, y + r);
      place.home *= int(job.lattice.stride[1]);
      if (threadIdx.x == 0) places.rows[threadIdx.y][r] = place;
      if (unsigned(inTileY + r) < unsigned(S::ownedRows) && y + r < job.lattice.size[1])
        ownedRows_ |= 1U << r;
    }
    __syncthreads();
    isAligned_ = job.lattice.stride[1] % S::width == 0 && columnAt(0).home % S::width == 0 &&
                 columnAt(S::width - 1).home == columnAt(0).home + S::width - 1;
  }

  __device__ __forceinline__ void fetch(int k, Fetched& fetched) const {
    fetched.place = job_.placeOf(2, k);
    const std::int64_t start = fetched.place.home * job_.lattice.stride[2];
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      fetched.values.row[r] = read(job_.in + start + rowAt(r).home);
      if constexpr (S::masked) fetched.links[r] = read(job_.links + start + rowAt(r).home);
    }
  }

  __device__ __forceinline__ Plane withSolidsAndGhosts(const Fetched& fetched, bool hasGhosts) const {
    Plane plane = fetched.values;
    if constexpr (S::masked) {
      forEachCell([&](int r, int c) {
        if (fetched.links[r].at[c] == 0) plane.row[r].at[c] = notANumber<Real>;
      });
    }
    if (!hasGhosts) return plane;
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
      plane.row[r].at[c] =
          fma(rate * rowAt(r).moves * columnAt(c).moves, fma(leaving.toHigh, difference, change), held);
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
        change = fma(columnAt(c).toLow, -differenceInFluid<S::masked>(own, west), change);
        change = fma(columnAt(c).toHigh, differenceInFluid<S::masked>(east, own), change);
        if constexpr (!S::flat) {
          change = fma(rowAt(r).toLow, -differenceInFluid<S::masked>(own, low.at[c]), change);
          change = fma(rowAt(r).toHigh, differenceInFluid<S::masked>(high.at[c], own), change);
        }
      }
    }
  }

  __device__ __forceinline__ void store(int k, Plane plane) const {
#pragma unroll
    for (int r = 0; r < S::rows; ++r) {
      if ((ownedRows_ >> r & 1U) == 0 || ownedWidth_ <= 0) continue;
      const std::int64_t start = k * job_.lattice.stride[2] + rowAt(r).home + columnAt(0).home;
      Row& row = plane.row[r];
#pragma unroll
      for (int c = 0; c < S::width && S::masked; ++c) {
        if (isNan(row.at[c]) && c < ownedWidth_ && job_.links[start + c] == 0) row.at[c] = job_.in[start + c];
      }
      if (isAligned_) {
        *reinterpret_cast<Row*>(job_.out + start) = row;
        continue;
      }
#pragma unroll
      for (int c = 0; c < S::width; ++c) {
        if (c < ownedWidth_) job_.out[start + c] = row.at[c];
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

  template <class Value>
  __device__ __forceinline__ Strip<Value, S::width> read(const Value* row) const {
    if (isAligned_) return *reinterpret_cast<const Strip<Value, S::width>*>(row + columnAt(0).home);
    Strip<Value, S::width> strip;
#pragma unroll
    for (int c = 0; c < S::width; ++c) strip.at[c] = row[columnAt(c).home];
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
__global__ void __launch_bounds__(lanes* warps, 1)
    marchKernel(const FusedDiffusion<typename S::Real> job, int tilesAlongX, int planesInAChunk,
                bool hasGhosts) {
  using Own = Patch<S>;
  __shared__ typename Own::Row edges[depth][S::flat ? 1 : warps][2][lanes];
  __shared__ typename Own::Places inPlane;
  Own patch(job, inPlane, int(blockIdx.x % tilesAlongX), int(blockIdx.x / tilesAlongX));
  const int begin = int(blockIdx.y) * planesInAChunk;
  const int end = min(begin + planesInAChunk, job.lattice.size[2]);
  const int warp = int(threadIdx.y);
  typename Own::Place places[depth + 1] = {};
  typename Own::Fetched next;
  patch.fetch(begin - depth, next);

  for (int k = begin - depth; k < end + depth; ++k) {
    typename Own::Plane plane = patch.withSolidsAndGhosts(next, hasGhosts);
#pragma unroll
    for (int step = depth; step > 0; --step) places[step] = places[step - 1];
    places[0] = next.place;
    patch.fetch(k + 1, next);
#pragma unroll
    for (int step = 0; step < depth; ++step) patch.pass(step, plane, places[step], places[step + 1]);
    if (k - depth >= begin) patch.store(k - depth, plane);

    if constexpr (S::flat) {
#pragma unroll
      for (int step = 0; step < depth; ++step) patch.gather(step, {}, {});
    } else {
      __syncthreads();
#pragma unroll
      for (int n = 0; n < 2 * depth; ++n) edges[n / 2][warp][n % 2][threadIdx.x] = patch.edge(n / 2, n % 2);
      __syncthreads();
#pragma unroll
      for (int step = 0; step < depth; ++step) {
        const typename Own::Row before = edges[step][max(warp - 1, 0)][1][threadIdx.x];
        const typename Own::Row after = edges[step][min(warp + 1, warps - 1)][0][threadIdx.x];
        patch.gather(step, before, after);
      }
    }
  }
}

/// More chunks fill the card more evenly, and each repeats the work of a margin.
int bestChunkCount(std::int64_t tiles, int planes, std::int64_t blocksAtOnce) {
  const auto turns = [&](int chunks) {
    return divideRoundingUp(tiles * chunks, blocksAtOnce) * (divideRoundingUp(planes, chunks) + 2 * depth);
  };
  int best = 1;
  for (int chunks = 2; chunks <= std::min(planes, 1024); ++chunks) {
    if (turns(chunks) < turns(best)) best = chunks;
  }
  return best;
}

template <class S>
void launch(const FusedDiffusion<typename S::Real>& job) {
  const Lattice& lattice = job.lattice;
  int resident = 0;
  checkCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, marchKernel<S>, lanes * warps, 0),
            "diffusing");
  const int tilesAlongX = divideRoundingUp(lattice.size[0], S::ownedColumns);
  const int tiles = tilesAlongX * divideRoundingUp(lattice.size[1], S::ownedRows);
  const int chunks = bestChunkCount(tiles, lattice.size[2],
                                    std::max(1, resident) * cudaCardProperties().multiProcessorCount);
  const int planes = divideRoundingUp(lattice.size[2], chunks);
  bool hasGhosts = false;
  for (const auto& sides : lattice.ghost) hasGhosts = hasGhosts || sides[0] || sides[1];
  const dim3 blocks(tiles, divideRoundingUp(lattice.size[2], planes));
  marchKernel<S><<<blocks, dim3(lanes, warps), 0, cudaStream()>>>(job, tilesAlongX, planes, hasGhosts);
  checkLaunch();
}

}  // namespace

template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job) {
  const int* size = job.lattice.size;
  const bool isMasked = job.links != nullptr;
  if (size[1] == 1) {
    isMasked ? launch<Shape<Real, true, true>>(job) : launch<Shape<Real, true, false>>(job);
  } else {
    isMasked ? launch<Shape<Real, false, true>>(job) : launch<Shape<Real, false, false>>(job);
  }
  context.paceGpu(2.0 * size[0] * size[1] * size[2]);
}

template void diffuseFused(Context&, const FusedDiffusion<float>&);
template void diffuseFused(Context&, const FusedDiffusion<double>&);

}  // namespace kinema::device
