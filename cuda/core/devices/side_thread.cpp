#include "core/devices/side_thread.h"

#include <system_error>

#include "core/error.h"
#include "core/heartbeat.h"

namespace kinema {
namespace {

/// Null on every thread but a side thread.
thread_local const std::atomic<bool>* ownOrderToStop = nullptr;

}  // namespace

SideThread::SideThread(Device& device, std::function<void()> work) {
  try {
    done_ = std::async(std::launch::async, [this, &device, work = std::move(work)] {
      ownOrderToStop = &mustStop_;
      device.bindThread();
      const Heartbeat heartbeat(stopIfAsked);
      work();
    });
  } catch (const std::system_error&) {
    // The main thread will do the work when it needs the result.
  }
}

SideThread::~SideThread() {
  askToStop();
  if (done_.valid()) done_.wait();
}

void SideThread::wait(const std::function<void()>& poll) {
  while (done_.valid() && done_.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) poll();
}

bool SideThread::isCurrent() {
  return ownOrderToStop != nullptr;
}

void SideThread::stopIfAsked() {
  if (isCurrent() && *ownOrderToStop) throw Aborted();
}

void SideThread::leaveToMainThread() {
  if (isCurrent()) throw Aborted();
}

}  // namespace kinema
