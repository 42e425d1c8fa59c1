#include "core/devices/system_limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "core/devices/control_groups.h"
#include "core/devices/node_ranks.h"
#include "core/read_number.h"

namespace kinema {
namespace {

constexpr long maxThreads = 1024;

const ControlGroups& ownGroups() {
  static const auto* groups = new ControlGroups;
  return *groups;
}

}  // namespace

std::size_t freeHostBytes() {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  const double unused = readNumber("/proc/meminfo", "MemAvailable:").value_or(installed / 1024) * 1024;
  return std::size_t(std::min(unused, ownGroups().bytesLeft()));
}

int usableCores() {
  if (const char* setting = std::getenv("KINEMA_THREADS")) {
    const long requested = std::strtol(setting, nullptr, 10);
    if (requested > 0) return int(std::min(requested, maxThreads));
  }
  cpu_set_t allowed;
  const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                           ? CPU_COUNT(&allowed)
                           : double(sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(
      1, int(std::min(cores / nodeRanks().ranksOnCores, ownGroups().cores() / nodeRanks().ranksOnNode)));
}

}  // namespace kinema
