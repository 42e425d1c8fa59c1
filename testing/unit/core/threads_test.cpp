// Uses the thread pool, the memory pool and ranks from several threads at once. scripts/sanitize runs this
// under the thread sanitizer.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "core/context.h"
#include "core/devices/side_thread.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

constexpr int threads = 4;

void onEachThread(const std::function<void(int)>& work) {
  std::vector<std::thread> running;
  running.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) running.emplace_back(work, thread);
  for (std::thread& thread : running) thread.join();
}

TEST(Threads, ASideThreadStopsWhenAskedAndNeverCallsTheObserver) {
  int reports = 0;
  Context context(cpuDevice(), [&](double) { return ++reports > 0; });
  std::atomic<int> rounds{0};
  {
    const SideThread side(cpuDevice(), [&] {
      for (;; ++rounds) parallelFor(8, [&](std::int64_t) { context.setProgress(0.5), context.poll(); });
    });
    while (rounds < 10) std::this_thread::yield();
  }
  EXPECT_EQ(reports, 0);
}

// The values are not atomic, so only the pool orders a loop's writes before what follows it.
TEST(Threads, CallersShareThePoolAndSeeEveryWriteOfTheirLoops) {
  onEachThread([](int) {
    std::vector<int> values(64);
    for (int round = 1; round <= 200; ++round) {
      parallelFor(64, [&](std::int64_t n) {
        if (n == 0) std::this_thread::yield();  // lets the workers in on a busy machine
        ++values[(n + round) % 64];
      });
      ASSERT_EQ(std::count(values.begin(), values.end(), round), 64);
    }
  });
}

TEST(Threads, OneOfManyExceptionsReachesItsOwnCaller) {
  onEachThread([](int thread) {
    for (int round = 0; round < 50; ++round) {
      try {
        parallelFor(32, [&](std::int64_t) {
          std::this_thread::yield();
          throw Error("", thread);
        });
        FAIL() << "nothing was thrown";
      } catch (const Error& error) {
        ASSERT_EQ(error.what(), concat(thread));
      }
    }
  });
}

TEST(Threads, APoolNeverLendsABlockTwice) {
  MemoryPool& pool = cpuDevice().pool();
  const std::size_t usedBefore = pool.usedBytes();
  onEachThread([&](int thread) {
    for (int round = 0; round < 20; ++round) {
      const MemoryPool::User user;
      for (int count = 1000; count < 4000; count += 300) {
        const Buffer buffer = cpuDevice().upload(std::vector(count, thread));
        std::this_thread::yield();
        ASSERT_EQ(std::count(buffer.as<int>(), buffer.as<int>() + count, thread), count);
        MemoryPool::ageAll();
      }
    }
  });
  EXPECT_EQ(pool.usedBytes(), usedBefore);
  EXPECT_EQ(pool.idleBytes(), 0U);
}

TEST(Threads, RanksExchangeUntilOneFailsAndThenAllStop) {
  const MemoryPool::User user;
  const std::vector<std::string> failures = ThreadRanks::run(threads, [](Ranks& ranks) {
    for (int round = 0;; ++round) {
      if (round == 20 && ranks.rank() == 2) throw Error("rank 2 failed");
      const int own = 10 * round + ranks.rank();
      std::vector<int> everyone(threads);
      std::iota(everyone.begin(), everyone.end(), 0);
      std::vector<int> expected(threads);
      std::iota(expected.begin(), expected.end(), 10 * round);
      EXPECT_EQ(AllToAll(ranks, everyone).carry(std::vector<int>(threads, own).data()), expected);
      EXPECT_EQ(ranks.largest(own), expected.back());
    }
  });
  EXPECT_EQ(failures, std::vector<std::string>(threads, "rank 2 failed"));
}

}  // namespace
}  // namespace kinema
