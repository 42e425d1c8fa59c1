// Compiled kernels, kept on disk from one start to the next. Any number of processes may share a cache.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace kinema {

/// No trouble with the disk is an error: the kernel is then compiled again.
class KernelCache {
public:
  /// Keeps its files in a folder of its own within `parent`, or keeps nothing if that is empty.
  explicit KernelCache(const std::filesystem::path& parent = {}, std::uintmax_t mostBytes = 128 << 20);

  /// In KINEMA_CACHE_DIR if that is set, else in the XDG cache folder.
  static KernelCache ofUser();

  /// `key` is all that the code depends on.
  std::optional<std::string> find(const std::string& key) const;
  void keep(const std::string& key, const std::string& code) const;

private:
  bool claimFolder() const;
  void dropLeastRecentlyUsed() const;

  std::filesystem::path folder_;
  std::uintmax_t mostBytes_;
};

}  // namespace kinema
