// The limits that a batch system or a container sets through Linux's control groups, of version 1 or 2.
#pragma once

#include <string>
#include <vector>

namespace kinema {

/// The groups of this process. A figure that none of them limits is infinite.
class ControlGroups {
public:
  /// `root` is the folder that holds proc and the mounts.
  explicit ControlGroups(const std::string& root = "");

  /// What the process may still take, counting the file cache that the kernel would give up.
  double bytesLeft() const;
  double cores() const;

private:
  /// Our groups and their ancestors, since any of them may hold the limit.
  std::vector<std::string> folders_;
};

}  // namespace kinema
