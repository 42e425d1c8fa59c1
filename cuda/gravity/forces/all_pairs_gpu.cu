// A block takes some targets and one slice of the sources. With a slice for each multiprocessor, any
// number of targets loads the card evenly, and no sum is long enough to lose accuracy in Single.
#include "gravity/forces/all_pairs_gpu.h"

#include <algorithm>

#include "core/devices/cuda_calls.cuh"
#include "gravity/forces/gravity_gpu.cuh"
#include "gravity/forces/mutual_pairs_gpu.h"

namespace kinema::device {
namespace {

constexpr int blockThreads = 128;
constexpr int blocksPerMultiprocessor = 3;
constexpr int tileSources = 512;
constexpr int sourcesUnrolled = 8;
constexpr std::int64_t shortestSlice = 32;
constexpr std::int64_t longestSlice = 16384;
constexpr std::int64_t mostBytesPerSlice = 1 << 20;

/// As many targets as leave enough registers for several blocks on a multiprocessor.
template <class Field>
constexpr int targetsPerThread = 8 * sizeof(Pull<float>) / sizeof(Field);

/// The targets that one thread keeps in registers, a block's width apart.
template <class Field, bool HasSoftenings>
struct ThreadTargets {
  using Body = typename Field::Body;
  using Real = typename Field::Real;
  static constexpr int count = targetsPerThread<Field>;

  Body bodies[count];
  Field sums[count];
  Real softenings[count];  ///< squared

  /// `firstInTile` is where the first target would stand in the tile, and is read only if `MayMeetItself`.
  template <bool MayMeetItself>
  __device__ __forceinline__ void add(const Body* tile, const Real* tileSoftenings, int length,
                                      Real softeningSquared, int firstInTile) {
#pragma unroll(MayMeetItself ? 1 : sourcesUnrolled)
    for (int index = 0; index < length; ++index) {
      const Body source = tile[index];
#pragma unroll
      for (int target = 0; target < count; ++target) {
        const Vec3<Real> offset = source.position - bodies[target].position;
        if constexpr (HasSoftenings) softeningSquared = larger(softenings[target], tileSoftenings[index]);
        Real inverseDistance = inverseRoot(softenedSquare(offset, softeningSquared));
        if (MayMeetItself && index == firstInTile + target * blockThreads) inverseDistance = 0;
        sums[target].add(bodies[target], source, offset, inverseDistance);
      }
    }
  }
};

/// Targets [first, first + count).
struct Batch {
  std::int64_t first;
  int count;
};

template <class Field, bool HasSoftenings>
__global__ void __launch_bounds__(blockThreads, blocksPerMultiprocessor)
    sumSlices(GravityProblem<Field> problem, Batch batch, std::int64_t sliceLength, Field* partials) {
  using Held = ThreadTargets<Field, HasSoftenings>;
  constexpr int blockTargets = blockThreads * Held::count;
  __shared__ typename Field::Body tile[tileSources];
  __shared__ typename Field::Real tileSoftenings[HasSoftenings ? tileSources : 1];

  const int firstInBatch = blockIdx.x * blockTargets + threadIdx.x;
  Held targets;
#pragma unroll
  for (int target = 0; target < Held::count; ++target) {
    const int inBatch = smaller(firstInBatch + target * blockThreads, batch.count - 1);
    targets.bodies[target] = problem.targets.bodies[batch.first + inBatch];
    targets.sums[target] = {};
    if constexpr (HasSoftenings) targets.softenings[target] = problem.targetSoftenings[batch.first + inBatch];
  }

  const std::int64_t blockFirst = batch.first + blockIdx.x * blockTargets;
  const std::int64_t sliceEnd = smaller((blockIdx.y + 1) * sliceLength, problem.sourceCount);
  for (std::int64_t first = blockIdx.y * sliceLength; first < sliceEnd; first += tileSources) {
    const int length = int(smaller<std::int64_t>(tileSources, sliceEnd - first));
    __syncthreads();
    for (int index = threadIdx.x; index < length; index += blockThreads) {
      tile[index] = problem.sources[first + index];
      if constexpr (HasSoftenings) tileSoftenings[index] = problem.sourceSoftenings[first + index];
    }
    __syncthreads();
    if (problem.selfSourceCount() > 0 && first < blockFirst + blockTargets && blockFirst < first + length) {
      targets.template add<true>(tile, tileSoftenings, length, problem.softeningSquared,
                                 int(blockFirst - first) + int(threadIdx.x));
    } else {
      targets.template add<false>(tile, tileSoftenings, length, problem.softeningSquared, 0);
    }
  }

#pragma unroll
  for (int target = 0; target < Held::count; ++target) {
    const int inBatch = firstInBatch + target * blockThreads;
    if (inBatch < batch.count)
      partials[std::int64_t(blockIdx.y) * batch.count + inBatch] = targets.sums[target];
  }
}

template <class Field>
__global__ void mergeSlices(const Field* __restrict__ partials, int slices, int count,
                            Field* __restrict__ fields) {
  const int target = blockIdx.x * blockDim.x + threadIdx.x;
  if (target >= count) return;
  Field sum{};
#pragma unroll 8
  for (int slice = 0; slice < slices; ++slice) sum.merge(partials[std::int64_t(slice) * count + target]);
  fields[target] = sum;
}

int sliceCount(std::int64_t sources) {
  const std::int64_t processors = cudaCardProperties().multiProcessorCount;
  const std::int64_t even = processors * divideRoundingUp(sources, processors * longestSlice);
  return int(std::max<std::int64_t>(1, std::min(even, divideRoundingUp(sources, shortestSlice))));
}

template <class Field>
void sumBySlices(Context& context, const GravityProblem<Field>& problem) {
  constexpr int blockTargets = blockThreads * targetsPerThread<Field>;
  const int slices = sliceCount(problem.sourceCount);
  const auto sliceLength = divideRoundingUp<std::int64_t>(problem.sourceCount, slices);
  const std::int64_t pairs =
      pairsPerMultiprocessor<typename Field::Real> * cudaCardProperties().multiProcessorCount;
  const auto affordable =
      std::min<std::int64_t>(mostBytesPerSlice / sizeof(Field), pairs / (problem.sourceCount + 1));
  // A batch is whole waves of a multiprocessor's blocks, since a leftover block runs alone, and slowly.
  const std::int64_t blocks = std::max<std::int64_t>(affordable / blockTargets, 1);
  const std::int64_t round = std::min<std::int64_t>(blocks, blocksPerMultiprocessor);
  const std::int64_t batchLength = blocks / round * round * blockTargets;
  const Buffer partials =
      context.device().allocate<Field>(slices * std::min(batchLength, problem.targets.count));
  const auto kernel = problem.targetSoftenings != nullptr ? sumSlices<Field, true> : sumSlices<Field, false>;

  for (std::int64_t first = 0; first < problem.targets.count; first += batchLength) {
    const Batch batch{first, int(std::min(batchLength, problem.targets.count - first))};
    const dim3 grid(divideRoundingUp(batch.count, blockTargets), slices);
    kernel<<<grid, blockThreads, 0, cudaStream()>>>(problem, batch, sliceLength, partials.as<Field>());
    checkLaunch();
    mergeSlices<<<divideRoundingUp(batch.count, blockThreads), blockThreads, 0, cudaStream()>>>(
        partials.as<Field>(), slices, batch.count, problem.fields + first);
    checkLaunch();
    context.paceGpu(double(batch.count) * double(problem.sourceCount));
  }
}

}  // namespace

std::int64_t allPairsScratchBytes(std::int64_t targetCount, std::int64_t sourceCount,
                                  std::int64_t fieldBytes) {
  return sliceCount(sourceCount) * std::min(targetCount * fieldBytes, mostBytesPerSlice);
}

template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem) {
  GravityProblem<Field> rest = problem;
  if constexpr (!Field::hasJerk) {
    const std::int64_t mutual = problem.selfSourceCount();
    if (mutual >= fewestMutualBodies && mutual <= problem.targets.count &&
        problem.targetSoftenings == nullptr) {
      sumMutualPairs(context, problem);
      if (mutual == problem.targets.count) return;
      rest = problem.withoutSourcesAsTargets();
    }
  }
  sumBySlices(context, rest);
}

#define KINEMA_INSTANTIATE(Field) template void sumAllPairs(Context&, const GravityProblem<Field>&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema::device
