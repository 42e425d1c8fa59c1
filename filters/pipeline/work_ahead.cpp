#include "filters/pipeline/work_ahead.h"

#include <algorithm>
#include <memory>
#include <mutex>
#include <vector>

#include "core/devices/side_thread.h"
#include "core/operating_system.h"

namespace kinema {
namespace {

struct Job {
  const void* owner;
  Device* device;
  std::function<void()> work;
  std::atomic<bool> isOver{false};
};

/// Hold the mutex to use it.
struct Agenda {
  std::mutex mutex;
  std::vector<std::shared_ptr<Job>> jobs;
  std::shared_ptr<SideThread> thread;
  int pauses = 0;

  void forget(const void* owner) {
    const auto isPast = [&](const auto& job) { return job->isOver || job->owner == owner; };
    jobs.erase(std::remove_if(jobs.begin(), jobs.end(), isPast), jobs.end());
  }

  void stop() {
    if (!thread) return;
    thread->askToStop();
    thread->wait([] {});
    thread.reset();
  }

  void resume() noexcept {
    forget(nullptr);
    if (pauses > 0 || jobs.empty()) return;
    try {
      thread = std::make_shared<SideThread>(cpuDevice(), [queue = jobs] {
        for (const auto& job : queue) run(*job);
      });
    } catch (const std::bad_alloc&) {
      jobs.clear();
    }
  }

  static void run(Job& job) {
    try {
      job.device->bindThread();
      job.work();
    } catch (const std::exception&) {
      SideThread::stopIfAsked();  // any other fault is for the update that asks for the frame
    }
    job.isOver = true;
  }
};

Agenda& agenda() {
  static Agenda* const instance = [] {
    os::beforeForkOrExit([] {
      if (SideThread::isCurrent()) return;  // it would wait for itself
      const std::lock_guard lock(agenda().mutex);
      agenda().stop();
    });
    return new Agenda;
  }();
  return *instance;
}

}  // namespace

void WorkAhead::plan(const void* owner, Device& device, std::function<void()> work) {
  const std::shared_ptr<Job> job(new Job{owner, &device, std::move(work)});
  const std::lock_guard lock(agenda().mutex);
  agenda().forget(owner);
  agenda().jobs.push_back(job);
}

void WorkAhead::drop(const void* owner) {
  Agenda& all = agenda();
  const std::lock_guard lock(all.mutex);
  if (std::none_of(all.jobs.begin(), all.jobs.end(), [&](const auto& job) { return job->owner == owner; }))
    return;
  all.stop();
  all.forget(owner);
  all.resume();
}

void WorkAhead::await(const void* owner, const std::function<void()>& poll) {
  Agenda& all = agenda();
  std::unique_lock lock(all.mutex);
  const auto isOthers = [&](const auto& job) { return job->owner != owner && !job->isOver; };
  if (!all.thread || std::any_of(all.jobs.begin(), all.jobs.end(), isOthers)) return;
  const std::shared_ptr<SideThread> thread = all.thread;
  lock.unlock();  // `poll` runs observers, which may change a filter
  thread->wait(poll);
}

WorkAhead::Pause::Pause() {
  const std::lock_guard lock(agenda().mutex);
  ++agenda().pauses;
  agenda().stop();
}

WorkAhead::Pause::~Pause() {
  const std::lock_guard lock(agenda().mutex);
  --agenda().pauses;
  agenda().resume();
}

}  // namespace kinema
