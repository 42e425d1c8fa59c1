#pragma once

#include <vector>

#include "core/algorithms/sort_ids.h"
#include "core/thread_pool.h"
#include "culling/cull_walk.h"

namespace kinema::host {

/// In ascending order.
template <class Real>
std::vector<std::uint32_t> findKeptCells(Context& context, const CullWalk<Real>& walk) {
  constexpr std::int64_t fewestLeavesAShare = 2048;
  constexpr std::int64_t mostShares = 256;
  const std::int64_t shares =
      smaller(divideRoundingUp<std::int64_t>(walk.tree.count, fewestLeavesAShare), mostShares);
  std::vector<std::vector<LeafRange>> runsOfShare(shares);
  parallelFor(shares, [&](std::int64_t share) {
    std::vector<LeafRange> runs;
    walk.walkShare(share, shares, [&](const LeafRange& leaves) { runs.push_back(leaves); });
    runsOfShare[share] = std::move(runs);
  });
  std::vector<std::uint32_t> kept;
  for (const std::vector<LeafRange>& runs : runsOfShare) {
    context.poll();
    for (const LeafRange& run : runs)
      kept.insert(kept.end(), walk.tree.order + run.first, walk.tree.order + run.end);
  }
  sortIds(context, kept, walk.tree.count);
  return kept;
}

}  // namespace kinema::host
