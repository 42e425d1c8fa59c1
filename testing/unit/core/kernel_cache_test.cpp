#include "core/devices/kernel_cache.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <map>
#include <thread>
#include <vector>

namespace kinema {
namespace {

namespace fs = std::filesystem;
using namespace std::literals;

class KernelsOnDisk : public testing::Test {
protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "kinema_cacheXXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    parent = pattern;
    folder = parent / "kinema-kernels";
  }

  void TearDown() override {
    for (const auto& [name, value] : earlier_) set(name, value ? value->c_str() : nullptr);
    fs::remove_all(parent);
  }

  /// Null unsets it.
  void set(const std::string& name, const char* value) {
    const char* now = std::getenv(name.c_str());
    earlier_.emplace(name, now != nullptr ? std::optional<std::string>(now) : std::nullopt);
    value != nullptr ? setenv(name.c_str(), value, 1) : unsetenv(name.c_str());
  }

  std::vector<fs::path> files() const { return {fs::directory_iterator(folder), {}}; }

  static std::string read(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    return {std::istreambuf_iterator<char>(stream), {}};
  }

  static void write(const fs::path& file, const std::string& bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
  }

  const std::string code = "\177ELF\0\r\n\377 code"s;
  fs::path parent;
  fs::path folder;

private:
  std::map<std::string, std::optional<std::string>> earlier_;
};

TEST_F(KernelsOnDisk, AreFoundByTheirKeyInAPrivateFolder) {
  KernelCache(parent).keep("key", code);
  EXPECT_EQ(KernelCache(parent).find("key"), code);
  EXPECT_FALSE(KernelCache(parent).find("keys"));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(KernelsOnDisk, AreNotFoundOnceDamagedAndCanBeReplaced) {
  const KernelCache cache(parent);
  cache.keep("key", code);
  const fs::path file = files().at(0);
  const std::string sound = read(file);
  for (std::size_t n = 0; n < sound.size(); ++n) {
    std::string flipped = sound;
    flipped[n] ^= char(1 << n % 8);
    for (const std::string& damaged : {flipped, sound.substr(0, n), sound + sound.substr(n)}) {
      write(file, damaged);
      ASSERT_FALSE(cache.find("key")) << n;
    }
  }
  cache.keep("key", code);
  EXPECT_EQ(cache.find("key"), code);
}

TEST_F(KernelsOnDisk, AreNotTakenForThoseOfAnotherKey) {
  const KernelCache cache(parent);
  cache.keep("key", code);
  const fs::path file = files().at(0);
  for (const char* other : {"kez", "key and more"}) {
    fs::remove(file);
    cache.keep(other, code);
    fs::rename(files().at(0), file);
    EXPECT_FALSE(cache.find("key")) << other;
  }
}

TEST_F(KernelsOnDisk, AreDroppedOnceLeastRecentlyUsed) {
  const KernelCache cache(parent, 3500);
  write(parent / "notes", std::string(9000, 'n'));
  for (const char* key : {"a", "b", "c"}) {
    cache.keep(key, std::string(1000, *key));
    for (const fs::path& file : files()) fs::last_write_time(file, fs::last_write_time(file) - 1h);
  }
  EXPECT_TRUE(cache.find("a"));
  cache.keep("d", std::string(1000, 'd'));
  for (const char* key : {"a", "b", "c", "d"}) EXPECT_EQ(cache.find(key).has_value(), *key != 'b') << key;
  EXPECT_TRUE(fs::exists(parent / "notes"));
}

TEST_F(KernelsOnDisk, AreWholeWhileOthersWriteThem) {
  const std::string large(1 << 17, 'x');
  KernelCache(parent).keep("key", large);
  std::vector<std::thread> ranks(4);
  for (std::thread& rank : ranks) {
    rank = std::thread([&] {
      const KernelCache cache(parent);
      for (int n = 0; n < 25; ++n) {
        cache.keep("key", large);
        EXPECT_TRUE(cache.find("key") == large);
      }
    });
  }
  for (std::thread& rank : ranks) rank.join();
  EXPECT_EQ(files().size(), 1U);
}

TEST_F(KernelsOnDisk, AreDoneWithoutWhereTheyCannotBeWritten) {
  write(parent / "file", "");
  const KernelCache underAFile(parent / "file");
  underAFile.keep("key", code);
  EXPECT_FALSE(underAFile.find("key"));

  const KernelCache cache(parent);
  cache.keep("key", code);
  const fs::path file = files().at(0);
  fs::remove(file);
  fs::create_directories(file / "in the way");
  cache.keep("key", code);
  EXPECT_FALSE(cache.find("key"));
  EXPECT_EQ(files().size(), 1U);
}

TEST_F(KernelsOnDisk, LieWhereTheEnvironmentSays) {
  const auto expectIn = [&](const fs::path& expected) {
    KernelCache::ofUser().keep("key", code);
    EXPECT_EQ(KernelCache(expected).find("key"), code) << expected;
    fs::remove_all(expected);
  };
  set("KINEMA_CACHE_DIR", nullptr);
  set("XDG_CACHE_HOME", "");
  set("HOME", parent.c_str());
  expectIn(parent / ".cache");
  set("XDG_CACHE_HOME", (parent / "xdg").c_str());
  expectIn(parent / "xdg");
  set("KINEMA_CACHE_DIR", (parent / "chosen").c_str());
  expectIn(parent / "chosen");

  set("KINEMA_CACHE_DIR", "");
  KernelCache::ofUser().keep("key", code);
  EXPECT_FALSE(KernelCache::ofUser().find("key"));
  EXPECT_TRUE(fs::is_empty(parent));
}

}  // namespace
}  // namespace kinema
