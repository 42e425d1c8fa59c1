#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>

#include "core/device.h"
#include "core/ranks.h"

namespace kinema {

/// For a job whose state stays on the host: the device that its slabs stream through, and the memory that
/// they may use there.
struct Streaming {
  Device* device = nullptr;
  std::size_t bytes = 0;
};

/// What a run computes with: a device, the other ranks, and a callback for progress and Abort.
class Context {
public:
  /// Receives the fraction done, and returns false to abort.
  using Observer = std::function<bool(double fraction)>;

  explicit Context(Device& device, Observer observer = {}, Ranks& ranks = oneRank(), Streaming streaming = {})
      : device_(device), observer_(std::move(observer)), ranks_(ranks), streaming_(streaming) {}

  Device& device() const { return device_; }
  Ranks& ranks() const { return ranks_; }
  const Streaming& streaming() const { return streaming_; }

  /// Begins an update on the calling thread, the only one that the observer is called on.
  void beginUpdate();
  void setProgress(double fraction) { fraction_.store(fraction, std::memory_order_relaxed); }

  /// Reports progress now and then, and throws Aborted if the user asked. Cheap, and safe on any thread.
  /// On a SideThread it reports nothing, and throws Aborted if that thread is to stop.
  void poll();

  /// Call after queueing GPU work, in units of about one grid sample visited. Waits for the card often
  /// enough that an abort never has more than a fraction of a second of work queued ahead of it.
  void paceGpu(double work);
  /// For a caller that waits for the card itself, at better moments: what is queued so far no longer counts.
  void restartPacing() { queuedWork_ = 0; }

private:
  using Clock = std::chrono::steady_clock;

  Device& device_;
  Observer observer_;
  Ranks& ranks_;
  Streaming streaming_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::atomic<double> fraction_{0};
  Clock::time_point nextReport_;
  Clock::time_point queueBegan_;
  double queuedWork_ = 0;
  double workBetweenWaits_ = 1e8;
};

}  // namespace kinema
