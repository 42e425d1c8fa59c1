#include "core/devices/node_ranks.h"

#include <algorithm>

#include "core/operating_system.h"

namespace kinema {
namespace {

NodeRanks onThisNode;

}  // namespace

const NodeRanks& nodeRanks() {
  return onThisNode;
}

std::size_t freeBytesPerRank(Device& device, const Ranks& ranks) {
  return device.freeBytes() / (ranks.isAlone() ? 1 : device.sharers());
}

void findNodeRanks(Ranks& ranks) {
  const std::vector<std::string> hosts = ranks.gatherBytes(os::hostName());
  const std::vector<os::CoreSet> cores = ranks.gather(os::allowedCores());
  NodeRanks found;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank() || hosts[rank] != hosts[ranks.rank()]) continue;
    found.localRank += rank < ranks.rank() ? 1 : 0;
    found.ranksOnNode += 1;
    found.ranksOnCores += (cores[rank] & cores[ranks.rank()]).any() ? 1 : 0;
  }
  onThisNode = found;
  cpuDevice().setSharers(found.ranksOnNode);
}

// Compares UUIDs, not device numbers: a batch system may show each rank a different card as device 0.
void countCardSharers(Device& card, Ranks& ranks) {
  if (ranks.isAlone()) return;
  const std::string own = card.traits().uuid;
  const std::vector<std::string> all = ranks.gatherBytes(own);
  card.setSharers(int(std::count(all.begin(), all.end(), own)));
}

}  // namespace kinema
