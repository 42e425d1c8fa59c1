// A file is named by its key's hash. It holds the whole key, the code, and a checksum of both.
#include "core/devices/kernel_cache.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <random>
#include <tuple>
#include <vector>

#include "core/error.h"

namespace kinema {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t hashLength = 16;

/// FNV-1a, in hexadecimal.
std::string hashOf(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return concat(std::hex, std::setfill('0'), std::setw(hashLength), hash);
}

std::string headingOf(const std::string& key) {
  return concat(key.size(), "\n", key);
}

}  // namespace

KernelCache::KernelCache(const fs::path& parent, std::uintmax_t mostBytes)
    : folder_(parent.empty() ? parent : parent / "kinema-kernels"), mostBytes_(mostBytes) {}

KernelCache KernelCache::ofUser() {
  if (const char* chosen = std::getenv("KINEMA_CACHE_DIR")) return KernelCache(chosen);
  if (const char* usual = std::getenv("XDG_CACHE_HOME"); usual != nullptr && fs::path(usual).is_absolute())
    return KernelCache(usual);
  const char* home = std::getenv("HOME");
  return KernelCache(home != nullptr && *home != 0 ? fs::path(home) / ".cache" : fs::path());
}

// Only its owner can make a folder private, so this also refuses one whose code another user could replace.
bool KernelCache::claimFolder() const {
  if (folder_.empty()) return false;
  std::error_code failure;
  fs::create_directories(folder_, failure);
  if (!fs::is_directory(fs::symlink_status(folder_, failure))) return false;
  fs::permissions(folder_, fs::perms::owner_all, failure);
  return !failure;
}

std::optional<std::string> KernelCache::find(const std::string& key) const {
  if (!claimFolder()) return std::nullopt;
  const fs::path file = folder_ / hashOf(key);
  const std::string heading = headingOf(key);
  std::error_code failure;
  const std::uintmax_t size = fs::file_size(file, failure);
  if (failure || size < heading.size() + hashLength || size > mostBytes_) return std::nullopt;

  std::string bytes(size, '\0');
  std::ifstream(file, std::ios::binary).read(bytes.data(), std::streamsize(size));
  const std::string checksum = bytes.substr(size - hashLength);
  bytes.resize(size - hashLength);
  if (checksum != hashOf(bytes) || bytes.compare(0, heading.size(), heading) != 0) return std::nullopt;
  fs::last_write_time(file, fs::file_time_type::clock::now(), failure);
  return bytes.substr(heading.size());
}

void KernelCache::keep(const std::string& key, const std::string& code) const {
  if (!claimFolder()) return;
  const std::string bytes = headingOf(key) + code;
  const fs::path file = folder_ / hashOf(key);
  // Each writer has its own draft, and renaming is atomic, so nobody reads half a file.
  std::random_device random;
  const fs::path draft = concat(file.string(), ".", random(), ".", random());
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes << hashOf(bytes);
  stream.close();
  std::error_code ignored;
  if (stream) fs::rename(draft, file, ignored);
  fs::remove(draft, ignored);
  dropLeastRecentlyUsed();
}

void KernelCache::dropLeastRecentlyUsed() const {
  std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> files;
  std::error_code failure;
  for (fs::directory_iterator entry(folder_, failure), end; entry != end; entry.increment(failure)) {
    const std::uintmax_t size = entry->file_size(failure);
    if (!failure) files.emplace_back(entry->last_write_time(failure), size, entry->path());
  }
  std::sort(files.rbegin(), files.rend());
  std::uintmax_t total = 0;
  for (const auto& [used, size, file] : files) {
    total += size;
    if (total > mostBytes_) fs::remove(file, failure);
  }
}

}  // namespace kinema
