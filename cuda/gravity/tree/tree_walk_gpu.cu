#include "gravity/tree/tree_walk_gpu.h"

#include <algorithm>

#include "core/devices/cuda_calls.cuh"
#include "gravity/tree/warp_walk_gpu.cuh"

namespace kinema::device {
namespace {

static_assert(mostTargetsPerGroup == warpLanes);

/// Blocks are small because walks differ in length, and a block holds its resources until its last warp is
/// done.
constexpr int blockWarps = 2;
/// Fewer would leave a multiprocessor idle.
constexpr int fewestGroupsPerMultiprocessor = 4;

template <class Real, bool HasSoftenings>
__global__ void __launch_bounds__(blockWarps* warpLanes)
    walkGroups(TreeWalk<Real> walk, int firstGroup, int endGroup) {
  __shared__ WarpLists<Real> lists[blockWarps];
  const int warp = int(threadIdx.x) / warpLanes;
  const int group = firstGroup + int(blockIdx.x) * blockWarps + warp;
  if (group >= endGroup) return;
  const int lane = int(threadIdx.x) % warpLanes;
  if (walk.isWanted != nullptr) {
    const std::int32_t position = walk.groupStarts[group] + lane;
    if (__any_sync(allLanes, position < walk.groupStarts[group + 1] && walk.wants(position)) == 0) return;
  }
  WarpWalk<Real, HasSoftenings>(walk, lists[warp], group, lane).solve();
}

}  // namespace

template <class Real>
void walkTree(Context& context, const TreeWalk<Real>& walk) {
  const double groupPairs = warpLanes * walk.pairsPerTarget;
  const std::int64_t batch = cudaCardProperties().multiProcessorCount *
                             std::max<std::int64_t>(std::int64_t(pairsPerMultiprocessor<Real> / groupPairs),
                                                    fewestGroupsPerMultiprocessor);
  const auto kernel =
      walk.targetSoftenings.values != nullptr ? walkGroups<Real, true> : walkGroups<Real, false>;
  for (std::int64_t first = 0; first < walk.groupCount; first += batch) {
    const int groups = int(std::min(batch, walk.groupCount - first));
    kernel<<<divideRoundingUp(groups, blockWarps), blockWarps * warpLanes, 0, cudaStream()>>>(
        walk, int(first), int(first) + groups);
    checkLaunch();
    context.paceGpu(groups * groupPairs);
  }
}

template void walkTree(Context&, const TreeWalk<float>&);
template void walkTree(Context&, const TreeWalk<double>&);

}  // namespace kinema::device
