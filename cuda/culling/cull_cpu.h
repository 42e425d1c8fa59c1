#pragma once

#include <vector>

#include "core/algorithms/sort.h"
#include "core/thread_pool.h"
#include "culling/cull_walk.h"

namespace kinema::host {

/// In ascending order.
template <class Real>
std::vector<std::uint32_t> findKeptCells(Context& context, const CullWalk<Real>& walk) {
  constexpr std::int64_t fewestLeavesPerChunk = 2048;
  constexpr std::int64_t mostChunks = 256;
  const std::int64_t chunks =
      smaller(divideRoundingUp<std::int64_t>(walk.tree.count, fewestLeavesPerChunk), mostChunks);
  std::vector<std::vector<LeafRange>> runsOfChunk(chunks);
  parallelFor(chunks, [&](std::int64_t chunk) {
    std::vector<LeafRange> runs;
    walk.walkChunk(chunk, chunks, [&](const LeafRange& leaves) { runs.push_back(leaves); });
    runsOfChunk[chunk] = std::move(runs);
  });
  std::vector<std::uint32_t> kept;
  for (const std::vector<LeafRange>& runs : runsOfChunk) {
    context.poll();
    for (const LeafRange& run : runs)
      kept.insert(kept.end(), walk.tree.order + run.first, walk.tree.order + run.end);
  }
  sortIds(context, kept, walk.tree.count);
  return kept;
}

}  // namespace kinema::host
