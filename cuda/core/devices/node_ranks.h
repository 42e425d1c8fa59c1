// Several ranks on one machine divide its cores, memory and cards between them.
#pragma once

#include "core/device.h"
#include "core/ranks.h"

namespace kinema {

struct NodeRanks {
  int localRank = 0;
  int ranksOnNode = 1;
  /// The ranks whose CPU affinity overlaps this rank's, itself included.
  int ranksOnCores = 1;
};

const NodeRanks& nodeRanks();

/// This rank's part of what is free on the device.
std::size_t freeBytesPerRank(Device& device, const Ranks& ranks);

/// Collective. Call it before the thread pool and CUDA start, since they read the result only once.
void findNodeRanks(Ranks& ranks);

/// Collective. Tells each rank's card how many ranks use it.
void countCardSharers(Device& card, Ranks& ranks);

}  // namespace kinema
