#include "culling/cull_gpu.h"

#include "core/algorithms/for_each_gpu.cuh"
#include "core/algorithms/sort.h"

namespace kinema::device {
namespace {

constexpr int blockThreads = 64;
constexpr std::int64_t fewestLeavesPerChunk = 8;
constexpr std::int64_t mostChunks = 1 << 19;

/// Each leaf is in one chunk and is taken once at most, so the lists need room for the leaves and no more.
template <class Real>
__global__ void __launch_bounds__(blockThreads)
    cullKernel(const CullWalk<Real> walk, std::int64_t chunks, unsigned* count, std::uint64_t* keys,
               std::int32_t* ids) {
  const std::int64_t chunk = std::int64_t(blockIdx.x) * blockThreads + threadIdx.x;
  if (chunk >= chunks) return;
  walk.walkChunk(chunk, chunks, [&](const LeafRange& leaves) {
    unsigned place = atomicAdd(count, unsigned(leaves.end - leaves.first));
    for (std::int32_t leaf = leaves.first; leaf < leaves.end; ++leaf, ++place) {
      const std::int32_t id = __ldg(walk.tree.order + leaf);
      keys[place] = id;
      ids[place] = id;
    }
  });
}

}  // namespace

template <class Real>
std::vector<std::uint32_t> findKeptCells(Context& context, const CullWalk<Real>& walk) {
  Device& card = context.device();
  const Buffer counter = card.allocate<unsigned>(1);
  Buffer keys = card.allocate<std::uint64_t>(walk.tree.count);
  Buffer ids = card.allocate<std::int32_t>(walk.tree.count);
  checkCuda(cudaMemsetAsync(counter.as<void>(), 0, counter.bytes(), cudaStream()), "culling");
  const std::int64_t chunks =
      std::min(divideRoundingUp<std::int64_t>(walk.tree.count, fewestLeavesPerChunk), mostChunks);
  const auto blocks = unsigned(divideRoundingUp<std::int64_t>(chunks, blockThreads));
  cullKernel<<<blocks, blockThreads, 0, cudaStream()>>>(walk, chunks, counter.as<unsigned>(),
                                                        keys.as<std::uint64_t>(), ids.as<std::int32_t>());
  checkLaunch();
  const unsigned count = *card.download(counter).as<unsigned>();
  if (count == 0) return {};

  context.poll();
  device::radixSort(context, keys, ids, count);
  std::vector<std::uint32_t> kept(count);
  checkCuda(cudaMemcpyAsync(kept.data(), ids.as<void>(), count * sizeof(std::uint32_t),
                            cudaMemcpyDeviceToHost, cudaStream()),
            "culling");
  card.synchronize();
  return kept;
}

template std::vector<std::uint32_t> findKeptCells(Context&, const CullWalk<float>&);
template std::vector<std::uint32_t> findKeptCells(Context&, const CullWalk<double>&);
KINEMA_FOR_EACH_ON_DEVICE(BoundCells<float>)
KINEMA_FOR_EACH_ON_DEVICE(BoundCells<double>)

}  // namespace kinema::device
