#pragma once

#include <atomic>
#include <functional>
#include <future>

#include "core/device.h"

namespace kinema {

/// Does work that the main thread would otherwise do later. Whatever the work throws is dropped: if it is
/// still wanted, the main thread does the rest of it, and meets the same fault.
class SideThread {
public:
  /// Does nothing if the system has no thread to give.
  SideThread(Device& device, std::function<void()> work);
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;
  /// Stops the work at its next poll, and waits for that.
  ~SideThread();

  /// Waits for the work to end, and calls `poll` now and then.
  void wait(const std::function<void()>& poll);
  /// Safe on any thread.
  void askToStop() { mustStop_ = true; }

  static bool isCurrent();
  /// On a side thread, throws Aborted if it has been asked to stop.
  static void stopIfAsked();
  /// Throws Aborted on a side thread. Call it before what only the main thread may do, such as running VTK.
  static void leaveToMainThread();

private:
  std::atomic<bool> mustStop_{false};
  std::future<void> done_;
};

}  // namespace kinema
