#include "core/devices/node_ranks.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <climits>

namespace kinema {
namespace {

NodeRanks onThisNode;

struct Place {
  char host[HOST_NAME_MAX + 1];
  cpu_set_t cores;
};

}  // namespace

const NodeRanks& nodeRanks() {
  return onThisNode;
}

std::size_t freeBytesPerRank(Device& device, const Ranks& ranks) {
  return device.freeBytes() / (ranks.isAlone() ? 1 : device.sharers());
}

void findNodeRanks(Ranks& ranks) {
  Place own{};
  gethostname(own.host, HOST_NAME_MAX);
  sched_getaffinity(0, sizeof own.cores, &own.cores);
  const std::vector<Place> places = ranks.gather(own);
  NodeRanks found;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    if (rank == ranks.rank() || std::strcmp(places[rank].host, own.host) != 0) continue;
    cpu_set_t common;
    CPU_AND(&common, &own.cores, &places[rank].cores);
    found.localRank += rank < ranks.rank() ? 1 : 0;
    found.ranksOnNode += 1;
    found.ranksOnCores += CPU_COUNT(&common) > 0 ? 1 : 0;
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
