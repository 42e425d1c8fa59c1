// Each test lays out the cgroup files that Linux shows in one kind of job.
#include "core/devices/control_groups.h"

#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace kinema {
namespace {

class Groups : public testing::Test {
protected:
  void SetUp() override { ASSERT_NE(mkdtemp(root_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const std::string& path, const std::string& text) const {
    const std::filesystem::path file = root_ + path;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << "\n";
  }

  void mountVersion1(const std::string& top) const {
    write("/proc/self/mountinfo",
          "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
          "31 30 0:1 " +
              top +
              " /cg/cpuset rw shared:4 - cgroup cgroup rw,cpuset\n"
              "32 30 0:2 " +
              top +
              " /cg/cpu,cpuacct rw shared:5 - cgroup cgroup rw,cpu,cpuacct\n"
              "33 30 0:3 " +
              top +
              " /cg/memory rw shared:6 master:2 - cgroup cgroup rw,memory\n"
              "34 30 0:4 / /cg/unified rw - cgroup2 cgroup2 rw");
  }

  ControlGroups groups() const { return ControlGroups(root_); }

private:
  std::string root_ = testing::TempDir() + "kinema_groupsXXXXXX";
};

constexpr const char* noLimit = "9223372036854771712";

TEST_F(Groups, AVersion1JobLimitsItsSteps) {
  mountVersion1("/");
  write("/proc/self/cgroup", "5:cpuset:/other\n4:memory:/slurm/job/step\n3:cpu,cpuacct:/slurm/job\n0::/");
  write("/cg/memory/slurm/job/step/memory.limit_in_bytes", noLimit);
  write("/cg/memory/slurm/job/memory.limit_in_bytes", "1000");
  write("/cg/memory/slurm/job/memory.usage_in_bytes", "700");
  write("/cg/memory/slurm/job/memory.stat",
        "inactive_file 1\nactive_file 2\ntotal_inactive_file 40\ntotal_active_file 10");
  write("/cg/cpu,cpuacct/cpu.cfs_quota_us", "-1");
  write("/cg/cpu,cpuacct/cpu.cfs_period_us", "100000");
  write("/cg/cpu,cpuacct/slurm/job/cpu.cfs_quota_us", "250000");
  write("/cg/cpu,cpuacct/slurm/job/cpu.cfs_period_us", "100000");
  EXPECT_EQ(groups().bytesLeft(), 1000 - 700 + 40 + 10);
  EXPECT_EQ(groups().cores(), 3);
}

TEST_F(Groups, AVersion1ContainerSeesOnlyItsOwnPartOfTheTree) {
  mountVersion1("/pods/one");
  write("/proc/self/cgroup", "4:memory:/pods/one\n3:cpu,cpuacct:/pods/one/inner");
  write("/cg/memory/memory.limit_in_bytes", noLimit);
  write("/cg/memory/memory.usage_in_bytes", "100");
  write("/cg/memory/memory.stat", "hierarchical_memory_limit 600");
  write("/cg/cpu,cpuacct/inner/cpu.cfs_quota_us", "200000");
  write("/cg/cpu,cpuacct/inner/cpu.cfs_period_us", "50000");
  EXPECT_EQ(groups().bytesLeft(), 500);
  EXPECT_EQ(groups().cores(), 4);
}

TEST_F(Groups, AnotherJobsLimitsAreNotOurs) {
  mountVersion1("/pods/one");
  write("/proc/self/cgroup", "4:memory:/pods/one2");
  write("/cg/memory/memory.limit_in_bytes", "1000");
  EXPECT_EQ(groups().bytesLeft(), HUGE_VAL);
}

TEST_F(Groups, TheTightestAncestorCountsInVersion2) {
  write("/proc/self/mountinfo", "34 30 0:4 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw,nsdelegate");
  write("/proc/self/cgroup", "0::/job/step");
  write("/sys/fs/cgroup/job/step/memory.max", "max");
  write("/sys/fs/cgroup/job/step/cpu.max", "max 100000");
  write("/sys/fs/cgroup/job/memory.max", "1000");
  write("/sys/fs/cgroup/job/memory.current", "900");
  write("/sys/fs/cgroup/job/memory.stat", "inactive_file 20\nactive_file 5");
  write("/sys/fs/cgroup/job/cpu.max", "800000 100000");
  write("/sys/fs/cgroup/cpu.max", "500000 100000");
  EXPECT_EQ(groups().bytesLeft(), 125);
  EXPECT_EQ(groups().cores(), 5);
}

TEST_F(Groups, WithoutThemNothingIsLimited) {
  EXPECT_EQ(groups().bytesLeft(), HUGE_VAL);
  EXPECT_EQ(groups().cores(), HUGE_VAL);
}

}  // namespace
}  // namespace kinema
