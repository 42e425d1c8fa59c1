#include "runtime/system_limits.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "runtime/node_share.h"

namespace kinema {
namespace {

constexpr long maxThreads = 1024;

/// The number that follows `key` in a file of "key number" lines, or the file's first word.
std::optional<double> readNumber(const std::string& path, const std::string& key = "") {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The folder of this process's control group (version 2), which ends in the root's name.
std::string controlGroupFolder() {
  std::ifstream file("/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {
    if (line.rfind("0::", 0) == 0) return "/sys/fs/cgroup" + line.substr(3);
  }
  return "/sys/fs/cgroup";
}

/// A batch system or container may set the limit on any ancestor of our group.
template <class Limit>
double tightestOverGroups(const Limit& limitIn) {
  double tightest = std::numeric_limits<double>::infinity();
  for (std::string folder = controlGroupFolder(); folder != "/sys/fs"; folder.erase(folder.rfind('/'))) {
    tightest = std::min(tightest, limitIn(folder).value_or(tightest));
  }
  return tightest;
}

std::optional<double> memoryLeftIn(const std::string& group) {
  const auto limit = readNumber(group + "/memory.max");
  if (!limit) return std::nullopt;
  const double fileCache = readNumber(group + "/memory.stat", "inactive_file").value_or(0) +
                           readNumber(group + "/memory.stat", "active_file").value_or(0);
  return std::max(0.0, *limit - readNumber(group + "/memory.current").value_or(0) + fileCache);
}

std::optional<double> coresIn(const std::string& group) {
  std::ifstream file(group + "/cpu.max");
  double quota = 0;
  double period = 0;
  return file >> quota >> period ? std::optional(std::ceil(quota / period)) : std::nullopt;
}

}  // namespace

std::size_t freeHostBytes() {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  const double unused = readNumber("/proc/meminfo", "MemAvailable:").value_or(installed / 1024) * 1024;
  return std::size_t(std::min(unused, tightestOverGroups(memoryLeftIn)));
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
  return std::max(1, int(std::min(cores / nodeShare().ranksOnCores,
                                  tightestOverGroups(coresIn) / nodeShare().ranksOnNode)));
}

}  // namespace kinema
