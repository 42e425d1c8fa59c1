#include "core/context.h"

#include <algorithm>

#include "core/devices/side_thread.h"
#include "core/error.h"

namespace kinema {
namespace {

constexpr std::chrono::milliseconds reportInterval(50);
constexpr double secondsBetweenWaits = 0.04;
/// Even an empty kernel occupies the card for about this much work.
constexpr double launchWork = 1e6;

}  // namespace

void Context::beginUpdate() {
  owner_ = std::this_thread::get_id();
  fraction_ = 0;
  nextReport_ = {};
  queuedWork_ = 0;
}

void Context::poll() {
  if (SideThread::isCurrent()) return SideThread::stopIfAsked();
  if (!observer_ || std::this_thread::get_id() != owner_ || Clock::now() < nextReport_) return;
  if (!observer_(fraction_)) throw Aborted();
  nextReport_ = Clock::now() + reportInterval;
}

void Context::paceGpu(double work) {
  if (queuedWork_ == 0) queueBegan_ = Clock::now();
  queuedWork_ += work + launchWork;
  if (queuedWork_ >= workBetweenWaits_) {
    device_.synchronize();
    const double seconds = std::chrono::duration<double>(Clock::now() - queueBegan_).count();
    workBetweenWaits_ = std::min(queuedWork_ * secondsBetweenWaits / seconds, 4 * workBetweenWaits_);
    queuedWork_ = 0;
  }
  poll();
}

}  // namespace kinema
