#include "core/devices/control_groups.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/read_number.h"

namespace kinema {
namespace {

/// The names of one cgroup version's files, and of the keys in its memory.stat.
struct MemoryFiles {
  const char* limit;
  const char* usage;
  const char* idleCache;
  const char* activeCache;
};

constexpr MemoryFiles memoryFiles[] = {
    {"/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_inactive_file", "total_active_file"},
    {"/memory.max", "/memory.current", "inactive_file", "active_file"}};

bool lists(const std::string& commaSeparated, const std::string& word) {
  return ("," + commaSeparated + ",").find("," + word + ",") != std::string::npos;
}

/// Our group's path under a controller of version 1, or under "" for version 2.
std::string groupOf(const std::string& root, const std::string& controller) {
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string number, controllers, path;
       std::getline(file, number, ':') && std::getline(file, controllers, ':') && std::getline(file, path);) {
    if (lists(controllers, controller)) return path;
  }
  return "";
}

std::string withoutLastSlash(const std::string& path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

double bytesLeftIn(const std::string& group, const MemoryFiles& files) {
  const std::optional<double> limit = readNumber(group + files.limit);
  if (!limit) return HUGE_VAL;
  const std::string statistics = group + "/memory.stat";
  // In version 1 this shows the limit of an ancestor that a container hides.
  const double inherited = readNumber(statistics, "hierarchical_memory_limit").value_or(HUGE_VAL);
  const double cache = readNumber(statistics, files.idleCache).value_or(0) +
                       readNumber(statistics, files.activeCache).value_or(0);
  return std::max(0.0, std::min(*limit, inherited) - readNumber(group + files.usage).value_or(0) + cache);
}

double coresIn(const std::string& group) {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group + "/cpu.max") >> quota >> period)) {
    quota = readNumber(group + "/cpu.cfs_quota_us").value_or(0);
    period = readNumber(group + "/cpu.cfs_period_us").value_or(0);
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : HUGE_VAL;
}

}  // namespace

ControlGroups::ControlGroups(const std::string& root) {
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream words(line);
    std::string skipped, top, mountPoint, type, options;
    words >> skipped >> skipped >> skipped >> top >> mountPoint;
    while (words >> skipped && skipped != "-") {
    }
    words >> type >> skipped >> options;
    const bool limitsMemory = lists(options, "memory");
    if (type != "cgroup2" && !(type == "cgroup" && (limitsMemory || lists(options, "cpu")))) continue;

    // A container mounts only its own part of the tree, from `top` down.
    top = withoutLastSlash(top);
    const std::string group = groupOf(root, type == "cgroup2" ? "" : limitsMemory ? "memory" : "cpu");
    if ((group + "/").rfind(top + "/", 0) != 0) continue;
    const std::string folder = root + mountPoint;
    folders_.push_back(folder);
    for (std::string below = withoutLastSlash(group.substr(top.size())); !below.empty();
         below.erase(below.rfind('/'))) {
      folders_.push_back(folder + below);
    }
  }
}

double ControlGroups::bytesLeft() const {
  double least = HUGE_VAL;
  for (const std::string& group : folders_) {
    for (const MemoryFiles& files : memoryFiles) least = std::min(least, bytesLeftIn(group, files));
  }
  return least;
}

double ControlGroups::cores() const {
  double fewest = HUGE_VAL;
  for (const std::string& group : folders_) fewest = std::min(fewest, coresIn(group));
  return fewest;
}

}  // namespace kinema
