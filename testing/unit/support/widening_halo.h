#pragma once

#include <gtest/gtest.h>

#include "core/context.h"
#include "core/error.h"
#include "unit/support/thread_ranks.h"

namespace kinema {

/// Calls `solve(context, halo)` on each rank, again with a wider halo whenever it asks for one. Returns how
/// often it asked.
template <class Solve>
int runWideningHalo(Device& device, int rankCount, int firstHalo, const Solve& solve) {
  int restarts = 0;
  const std::vector<std::string> failures = ThreadRanks::run(rankCount, [&](Ranks& ranks) {
    Context shared(device, {}, ranks);
    for (int halo = firstHalo;;) {
      try {
        solve(shared, halo);
        return;
      } catch (const HaloTooNarrow& shortfall) {
        halo = shortfall.widthNeeded;
        if (ranks.rank() == 0) ++restarts;
      }
    }
  });
  EXPECT_EQ(failures, std::vector<std::string>(rankCount));
  return restarts;
}

}  // namespace kinema
