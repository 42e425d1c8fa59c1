#include <atomic>
#include <numeric>

#include "core/devices/device_choice.h"
#include "core/error.h"
#include "core/heartbeat.h"
#include "core/thread_pool.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

TEST(ThreadPool, RunsEveryTaskOnceNestedCallsIncluded) {
  std::vector<std::atomic<int>> visits(1000);
  parallelFor(100, [&](std::int64_t outer) {
    parallelFor(10, [&](std::int64_t inner) { ++visits[outer * 10 + inner]; });
  });
  for (const auto& count : visits) ASSERT_EQ(count, 1);
}

TEST(ThreadPool, PassesOnAnExceptionAndWorksAfterwards) {
  EXPECT_THROW(parallelFor(64, [](std::int64_t) { throw Error("no"); }), Error);
  std::atomic<std::int64_t> covered{0};
  parallelForRanges(1001, 10, [&](std::int64_t begin, std::int64_t end) { covered += end - begin; });
  EXPECT_EQ(covered, 1001);
}

TEST(ThreadPool, AHeartbeatThatThrowsStopsALongLoop) {
  const Heartbeat heartbeat([] { throw Aborted(); });
  EXPECT_THROW(parallelFor(std::int64_t(1) << 60, [](std::int64_t) {}), Aborted);
}

TEST(MemoryPool, RecyclesBlocksAndFreesThoseThatStayIdle) {
  const MemoryPool::User user;
  MemoryPool& pool = cpuDevice().pool();
  const void* first = pool.allocate(1U << 20U).as<void>();
  EXPECT_EQ(pool.allocate(1U << 20U).as<void>(), first);
  EXPECT_EQ(pool.idleBytes(), 1U << 20U);
  for (int update = 0; update < 12; ++update) MemoryPool::ageAll();
  EXPECT_EQ(pool.idleBytes(), 0U);
}

TEST(MemoryPool, FreesTheLongestIdleBlocksToStayUnderACeiling) {
  constexpr std::size_t mebibyte = 1U << 20U;
  const MemoryPool::User user;
  MemoryPool& pool = cpuDevice().pool();
  {
    const MemoryPool::Ceiling ceiling(pool, pool.usedBytes() + 10 * mebibyte);
    for (std::size_t size = 1; size <= 5; ++size) pool.allocate(size * mebibyte);
    EXPECT_EQ(pool.idleBytes(), (4 + 5) * mebibyte);
    EXPECT_EQ(pool.allocate(11 * mebibyte).bytes(), 11 * mebibyte);
  }
  pool.allocate(mebibyte);
  EXPECT_EQ(pool.idleBytes(), (11 + 1) * mebibyte);
}

class Transfers : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Transfers);

TEST_P(Transfers, PlanesLongerThanTheStagingBuffersArriveWhole) {
  constexpr std::int64_t count = 9'000'001;
  const auto planes = device().upload(
      3, count, sizeof(int), [](std::int64_t first, std::int64_t length, void* const* targets) {
        for (int p = 0; p < 3; ++p) {
          std::iota(static_cast<int*>(targets[p]), static_cast<int*>(targets[p]) + length, int(first) + p);
        }
      });
  std::vector<int> expected(count);
  for (int p = 0; p < 3; ++p) {
    std::iota(expected.begin(), expected.end(), p);
    EXPECT_TRUE(valuesOf<int>(device(), planes[p]) == expected);
  }
}

TEST_P(Transfers, AnImpossibleAllocationIsAnErrorThatLeavesTheDeviceWorking) {
  EXPECT_THROW(device().allocate<char>(std::int64_t(1) << 50), Error);
  EXPECT_EQ(valuesOf<int>(device(), device().upload(std::vector{4, 5})), (std::vector{4, 5}));
}

TEST_P(Transfers, AJobPastTheLimitIsRefusedWithBothFigures) {
  const auto request = device().isGpu() ? DeviceRequest::Cuda : DeviceRequest::Cpu;
  try {
    chooseDevice(request, 3U << 20U, [](const Device&) { return MemoryNeed{10U << 20U, 0}; });
    FAIL() << "not refused";
  } catch (const Error& error) {
    const std::string message = error.what();
    EXPECT_NE(message.find("needs 10 MiB"), std::string::npos) << message;
    EXPECT_NE(message.find("3 MiB is available"), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace kinema
