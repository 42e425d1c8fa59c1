// A block takes two tiles of bodies, one in registers and one in shared memory, and adds each pair's pull to
// both bodies. A warp passes 32 of the second tile's sums round its lanes, so they need no atomics. Diagonal
// d pairs each tile i with tile i + d, so its blocks write to different sums. Each diagonal of a launch has
// its own rows of sums, which fixes the order of summation.
#include "gravity/forces/mutual_pairs_gpu.h"

#include <algorithm>
#include <limits>

#include "core/devices/cuda_calls.cuh"
#include "gravity/forces/gravity_gpu.cuh"

namespace kinema::device {
namespace {

constexpr int lanes = 32;
constexpr int warps = 4;
constexpr int blockThreads = warps * lanes;
constexpr int blocksPerMultiprocessor = 3;
constexpr int roundsPerLaunch = 8;

template <class Real>
constexpr int bodiesPerThread = 32 / sizeof(Real);
template <class Real>
constexpr int tileBodies = blockThreads* bodiesPerThread<Real>;

/// Past the last body, returns padding: a body with no mass, too far away to coincide with any other.
template <class Real>
__device__ __forceinline__ PointMass<Real> bodyAt(const GravityProblem<Pull<Real>>& problem,
                                                  std::int64_t index) {
  constexpr Real far = std::numeric_limits<Real>::max() / 4;
  return index < problem.sourceCount ? problem.sources[index] : PointMass<Real>{{far, far, far}, 0};
}

template <class Real>
__device__ __forceinline__ Pull<Real> fromNextLane(const Pull<Real>& own) {
  const auto take = [](Real value) { return __shfl_sync(~0U, value, threadIdx.x + 1); };
  return {{take(own.acceleration.x), take(own.acceleration.y), take(own.acceleration.z)},
          take(own.potential)};
}

/// The bodies that one thread keeps in registers, a block's width apart.
template <class Real>
struct ThreadBodies {
  PointMass<Real> bodies[bodiesPerThread<Real>];
  Pull<Real> sums[bodiesPerThread<Real>];

  /// Sums the pairs with 32 bodies of the other tile, from `first` on.
  template <bool IsOwnTile>
  __device__ __forceinline__ void meet(const PointMass<Real>* others, Pull<Real>* otherSums, int first,
                                       Real softeningSquared) {
    Pull<Real>& ownSum = otherSums[first + threadIdx.x % lanes];
    Pull<Real> passing = ownSum;
#pragma unroll(IsOwnTile ? 1 : 4)
    for (int turn = 0; turn < lanes; ++turn) {
      const int index = first + int((threadIdx.x + turn) % lanes);
      const PointMass<Real> other = others[index];
#pragma unroll
      for (int n = 0; n < bodiesPerThread<Real>; ++n) {
        const Vec3<Real> offset = other.position - bodies[n].position;
        Real inverseDistance = inverseRoot(softenedSquare(offset, softeningSquared));
        if (IsOwnTile && index == int(threadIdx.x) + n * blockThreads) inverseDistance = 0;
        sums[n].add(bodies[n], other, offset, inverseDistance);
        // Within one tile, each pair is already visited in both orders.
        if (!IsOwnTile) passing.add(other, bodies[n], {-offset.x, -offset.y, -offset.z}, inverseDistance);
      }
      if (!IsOwnTile) passing = fromNextLane(passing);
    }
    ownSum = passing;
  }
};

/// `sums` has two rows of whole tiles for each diagonal of the launch.
template <class Real>
__global__ void __launch_bounds__(blockThreads, blocksPerMultiprocessor)
    meetTiles(GravityProblem<Pull<Real>> problem, int firstDiagonal, Pull<Real>* sums) {
  constexpr int length = tileBodies<Real>;
  __shared__ PointMass<Real> others[length];
  __shared__ Pull<Real> otherSums[length];
  const unsigned tiles = gridDim.x;
  const unsigned diagonal = firstDiagonal + blockIdx.y;
  // The diagonal halfway round has each pair of tiles twice.
  if (2 * diagonal == tiles && blockIdx.x >= diagonal) return;
  const auto ownFirst = std::int64_t(blockIdx.x) * length;
  const auto otherFirst = std::int64_t((blockIdx.x + diagonal) % tiles) * length;

  ThreadBodies<Real> own;
#pragma unroll
  for (int n = 0; n < bodiesPerThread<Real>; ++n) {
    const int inTile = int(threadIdx.x) + n * blockThreads;
    own.bodies[n] = bodyAt(problem, ownFirst + inTile);
    own.sums[n] = {};
    others[inTile] = bodyAt(problem, otherFirst + inTile);
    otherSums[inTile] = {};
  }

  // Each warp has a part of the other tile to itself, and then the warps rotate to the next part.
  constexpr int part = length / warps;
#pragma unroll 1
  for (int move = 0; move < warps; ++move) {
    __syncthreads();
    const int begin = int((threadIdx.x / lanes + move) % warps) * part;
#pragma unroll 1
    for (int first = begin; first < begin + part; first += lanes) {
      if (diagonal == 0) {
        own.template meet<true>(others, otherSums, first, problem.softeningSquared);
      } else {
        own.template meet<false>(others, otherSums, first, problem.softeningSquared);
      }
    }
  }
  __syncthreads();

  const auto rowLength = std::int64_t(tiles) * length;
  Pull<Real>* const ownRow = sums + 2 * blockIdx.y * rowLength;
#pragma unroll
  for (int n = 0; n < bodiesPerThread<Real>; ++n) {
    const int inTile = int(threadIdx.x) + n * blockThreads;
    ownRow[ownFirst + inTile].merge(own.sums[n]);
    ownRow[rowLength + otherFirst + inTile].merge(otherSums[inTile]);
  }
}

template <class Real>
__global__ void mergeRows(const Pull<Real>* sums, int rows, std::int64_t rowLength,
                          GravityProblem<Pull<Real>> problem) {
  const std::int64_t body = std::int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (body >= problem.sourceCount) return;
  Pull<Real> sum{};
  for (int row = 0; row < rows; ++row) sum.merge(sums[row * rowLength + body]);
  problem.fields[body] = sum;
}

}  // namespace

template <class Real>
void sumMutualPairs(Context& context, const GravityProblem<Pull<Real>>& problem) {
  const int tiles = int(divideRoundingUp<std::int64_t>(problem.sourceCount, tileBodies<Real>));
  const int diagonals = tiles / 2 + 1;
  const int blocks = roundsPerLaunch * blocksPerMultiprocessor * cudaCardProperties().multiProcessorCount;
  const int perLaunch = std::clamp(blocks / tiles, 1, diagonals);
  const auto rowLength = std::int64_t(tiles) * tileBodies<Real>;
  const Buffer sums = context.device().allocate<Pull<Real>>(2 * perLaunch * rowLength);
  checkCuda(cudaMemsetAsync(sums.as<char>(), 0, sums.bytes(), cudaStream()), "computing");

  for (int first = 0; first < diagonals; first += perLaunch) {
    const int count = std::min(perLaunch, diagonals - first);
    meetTiles<<<dim3(tiles, count), blockThreads, 0, cudaStream()>>>(problem, first, sums.as<Pull<Real>>());
    checkLaunch();
    context.paceGpu(2.0 * count * double(rowLength) * tileBodies<Real>);
  }
  mergeRows<<<unsigned(rowLength / blockThreads), blockThreads, 0, cudaStream()>>>(
      sums.as<Pull<Real>>(), 2 * perLaunch, rowLength, problem);
  checkLaunch();
}

template void sumMutualPairs(Context&, const GravityProblem<Pull<float>>&);
template void sumMutualPairs(Context&, const GravityProblem<Pull<double>>&);

}  // namespace kinema::device
