#include "core/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "core/devices/system_limits.h"
#include "core/heartbeat.h"

namespace kinema {
namespace {

class Job {
public:
  Job(std::int64_t count, const std::function<void(std::int64_t)>& task) : count_(count), task_(task) {}

  void work() noexcept {
    try {
      for (auto index = next_++; index < count_; index = next_++) {
        Heartbeat::beatIfDue();
        task_(index);
      }
    } catch (...) {
      next_ = count_;
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }

  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

private:
  const std::int64_t count_;
  const std::function<void(std::int64_t)>& task_;
  std::atomic<std::int64_t> next_{0};
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

/// Steps follow each other within microseconds, and waking a sleeping thread takes longer than that.
template <class Condition>
void spinBriefly(const Condition& done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

class ThreadPool {
public:
  /// Never destroyed: ParaView may exit, or fork and exit, while the workers sleep.
  static ThreadPool& instance() {
    static auto* pool = new ThreadPool;
    return *pool;
  }

  int size() const { return size_; }

  void run(Job& job) {
    if (busy_.exchange(true)) return job.work();
    {
      const std::lock_guard lock(mutex_);
      job_ = &job;
      ++generation_;
    }
    jobPosted_.notify_all();
    job.work();
    spinBriefly([&] { return working_ == 0; });
    std::unique_lock lock(mutex_);
    job_ = nullptr;
    jobLeft_.wait(lock, [&] { return working_ == 0; });
    busy_ = false;
  }

private:
  ThreadPool() {
    try {
      for (const int cores = usableCores(); size_ < cores; ++size_) std::thread([this] { serve(); }).detach();
    } catch (const std::exception&) {
      // At the system's limit on threads or memory, the threads already started do the work.
    }
  }

  [[noreturn]] void serve() {
    for (std::uint64_t served = 0;;) {
      spinBriefly([&] { return generation_ != served; });
      std::unique_lock lock(mutex_);
      jobPosted_.wait(lock, [&] { return generation_ != served; });
      served = generation_;
      Job* job = job_;
      if (job == nullptr) continue;
      ++working_;
      lock.unlock();
      job->work();
      lock.lock();
      if (--working_ == 0) jobLeft_.notify_one();
    }
  }

  int size_ = 1;
  std::atomic<bool> busy_{false};
  std::mutex mutex_;
  std::condition_variable jobPosted_;
  std::condition_variable jobLeft_;
  Job* job_ = nullptr;
  std::atomic<std::uint64_t> generation_{0};
  std::atomic<int> working_{0};
};

}  // namespace

int threadCount() {
  return ThreadPool::instance().size();
}

void parallelFor(std::int64_t count, const std::function<void(std::int64_t)>& task) {
  if (count == 1) return task(0);
  Job job(count, task);
  ThreadPool::instance().run(job);
  job.rethrowFailure();
}

void parallelForRanges(std::int64_t count, std::int64_t grain,
                       const std::function<void(std::int64_t, std::int64_t)>& task) {
  parallelFor((count + grain - 1) / grain,
              [&](std::int64_t piece) { task(piece * grain, std::min(count, (piece + 1) * grain)); });
}

}  // namespace kinema
