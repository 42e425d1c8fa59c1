// NVRTC in the places where users have it. A process keeps the first that works, so each test needs its own.
#include "core/devices/nvrtc.h"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

#include "core/error.h"

namespace kinema {
namespace {

namespace fs = std::filesystem;

constexpr int major = KINEMA_TOOLKIT_MAJOR;

class Nvrtc : public testing::Test {
protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "kinema_nvrtcXXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    if (dlopen(builtins.c_str(), RTLD_LAZY) != nullptr)
      GTEST_SKIP() << "the loader already finds " << builtins;
  }
  void TearDown() override { fs::remove_all(folder); }

  static void choose(const fs::path& path) { setenv("KINEMA_NVRTC", path.c_str(), 1); }

  static void expectWorking() {
    ASSERT_EQ(whyNoNvrtc(major), "");
    const std::string source = "extern \"C\" __global__ void decay(float* u) { *u = expf(-*u); }";
    EXPECT_EQ(compileWithNvrtc(source, major, 80).substr(1, 3), "ELF");
  }

  static void expectReason(int build, const std::string& phrase) {
    const std::string reason = whyNoNvrtc(build);
    EXPECT_NE(reason.find(phrase), std::string::npos) << reason;
  }

  const fs::path installed = fs::canonical(KINEMA_TOOLKIT_NVRTC);
  const std::string name = concat("libnvrtc.so.", major);
  const std::string builtins = concat("libnvrtc-builtins.so.", major, ".", KINEMA_TOOLKIT_MINOR);
  fs::path folder;
};

TEST_F(Nvrtc, WorksFromItsPath) {
  choose(installed);
  expectWorking();
}

TEST_F(Nvrtc, WorksFromItsFolder) {
  choose(installed.parent_path());
  expectWorking();
}

TEST_F(Nvrtc, WorksThroughALinkElsewhere) {
  fs::create_symlink(installed, folder / name);
  choose(folder / name);
  expectWorking();
}

TEST_F(Nvrtc, WorksFromTheUsualToolkit) {
  if (!fs::exists("/usr/local/cuda/lib64/" + name)) GTEST_SKIP() << "the Toolkit is elsewhere";
  expectWorking();
}

TEST_F(Nvrtc, IsNoUseUntilItsBuiltinsAreBesideIt) {
  fs::copy_file(installed, folder / name);
  choose(folder / name);
  expectReason(major, "put " + builtins + " beside " + (folder / name).string());
  EXPECT_THROW(compileWithNvrtc("", major, 80), Error);
  fs::copy_file(installed.parent_path() / builtins, folder / builtins);
  expectWorking();
}

TEST_F(Nvrtc, IsMissingUntilThePathIsRight) {
  choose(folder / "mistyped.so");
  expectReason(major, "was not found as " + (folder / "mistyped.so").string());
  choose(installed);
  expectWorking();
}

TEST_F(Nvrtc, CompilesOnlyWhatIsNotCachedOrIsDamaged) {
  choose(installed);
  const KernelCache cache(folder);
  const std::string source = "extern \"C\" __global__ void halve(float* u) { *u /= 2; }";
  const std::string code = compileWithNvrtc(source, major, 80, cache);
  const fs::path file = *fs::directory_iterator(folder / "kinema-kernels");
  const auto size = fs::file_size(file);
  // Compiling again would put a new file in its place.
  fs::create_hard_link(file, folder / "first");
  EXPECT_EQ(compileWithNvrtc(source, major, 80, cache), code);
  EXPECT_TRUE(fs::equivalent(file, folder / "first"));

  fs::resize_file(file, size / 2);
  EXPECT_EQ(compileWithNvrtc(source, major, 80, cache), code);
  EXPECT_EQ(fs::file_size(file), size);

  EXPECT_NE(compileWithNvrtc(source, major, 90, cache), code);
  EXPECT_NE(compileWithNvrtc(source + "__global__ void other() {}", major, 80, cache), code);
}

TEST_F(Nvrtc, IsNoUseToAnOlderBuild) {
  choose(installed);
  expectReason(major - 1, concat("install libnvrtc.so.", major - 1));
}

}  // namespace
}  // namespace kinema
