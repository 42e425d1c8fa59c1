#pragma once

#include <chrono>
#include <functional>
#include <utility>

namespace kinema {

/// While a Heartbeat exists, parallel loops that this thread starts call `beat` now and then, and stop if it
/// throws. That lets Abort reach work that has no Context, such as converting a large input.
class Heartbeat {
public:
  explicit Heartbeat(std::function<void()> beat)
      : beat_(std::move(beat)), outer_(std::exchange(current(), this)) {}
  ~Heartbeat() { current() = outer_; }
  Heartbeat(const Heartbeat&) = delete;
  Heartbeat& operator=(const Heartbeat&) = delete;

  static void beatIfDue() {
    Heartbeat* heart = current();
    if (heart == nullptr || Clock::now() < heart->due_) return;
    heart->due_ = Clock::now() + interval;
    heart->beat_();
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds interval{100};

  static Heartbeat*& current() {
    thread_local Heartbeat* innermost = nullptr;
    return innermost;
  }

  std::function<void()> beat_;
  Heartbeat* outer_;
  Clock::time_point due_ = Clock::now() + interval;
};

}  // namespace kinema
