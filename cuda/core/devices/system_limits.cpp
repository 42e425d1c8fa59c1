#include "core/devices/system_limits.h"

#include <algorithm>
#include <cstdlib>

#include "core/devices/control_groups.h"
#include "core/devices/node_ranks.h"
#include "core/operating_system.h"

namespace kinema {
namespace {

constexpr long maxThreads = 1024;

const ControlGroups& ownGroups() {
  static const auto* groups = new ControlGroups;
  return *groups;
}

}  // namespace

std::size_t freeHostBytes() {
  return std::size_t(std::min(os::availableBytes(), ownGroups().bytesLeft()));
}

int usableCores() {
  if (const char* setting = std::getenv("KINEMA_THREADS")) {
    const long requested = std::strtol(setting, nullptr, 10);
    if (requested > 0) return int(std::min(requested, maxThreads));
  }
  const auto cores = double(os::allowedCores().count());
  return std::max(
      1, int(std::min(cores / nodeRanks().ranksOnCores, ownGroups().cores() / nodeRanks().ranksOnNode)));
}

}  // namespace kinema
