// Several ranks on one machine divide its cores, memory and cards between them.
#pragma once

#include "core/device.h"
#include "core/ranks.h"

namespace kinema {

struct NodeRanks {
  int localRank = 0;
  int ranksOnNode = 1;
  /// Those that may run on a core that this one may, itself included.
  int ranksOnCores = 1;
};

const NodeRanks& nodeRanks();

/// This rank's part of what is free on the device.
std::size_t freeBytesPerRank(Device& device, const Ranks& ranks);

/// Collective. It counts only if it comes before the threads and CUDA start.
void findNodeRanks(Ranks& ranks);

/// Collective. Tells each rank's card how many ranks have it.
void countCardSharers(Device& card, Ranks& ranks);

}  // namespace kinema
