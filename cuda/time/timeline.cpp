#include "time/timeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/devices/side_thread.h"

namespace kinema {
namespace {

/// Whether a run from the start to `elapsed` passes through `state`.
bool isOnTheWayTo(const State& state, double elapsed) {
  return state.elapsed - stepSlack * state.lastStep <= elapsed;
}

bool hasArrived(const State& state, double elapsed) {
  return elapsed <= state.elapsed + stepSlack * state.lastStep;
}

}  // namespace

void Timeline::setCheckpoints(std::size_t budgetBytes, double spacing) {
  budgetBytes_ = budgetBytes;
  spacing_ = spacing;
  thinCheckpoints();
}

State Timeline::stateAt(double elapsed) {
  if (beforePreparing_ && !isOnTheWayTo(current_, elapsed)) current_ = *beforePreparing_;
  if (!SideThread::isCurrent()) settleGuess();
  if (prepared_ && prepared_->first == elapsed) return std::exchange(prepared_, std::nullopt)->second;
  prepared_.reset();
  return stepTo(elapsed);
}

void Timeline::prepare(double elapsed) {
  if (prepared_ && prepared_->first == elapsed) return;
  if (initial_ && !beforePreparing_) beforePreparing_ = current_;
  prepared_.emplace(elapsed, stepTo(elapsed));
}

State Timeline::stepTo(double elapsed) {
  if (!initial_) {
    initial_ = simulation_.initialState();
    current_ = *initial_;
  }
  rewindTo(elapsed);
  const double began = current_.elapsed;
  const auto step = [&](double until) {
    context_.setProgress((current_.elapsed - began) / (elapsed - began));
    context_.poll();
    return stepToward(until);
  };
  for (double fedFrom = -1; !hasArrived(current_, elapsed);) {
    const double end =
        feed_.load && !SideThread::isCurrent() ? feed_.endOfInterval(current_.elapsed) : elapsed;
    if (end > fedFrom && end + 1e-3 * (end - current_.elapsed) < elapsed) {
      simulation_.stepEnd(current_);  // which loads this interval
      SideThread side(context_.device(), [&] {
        while (!hasArrived(current_, end) && step(end)) {
        }
      });
      feed_.load(fedFrom = end);
      side.wait([&] { context_.poll(); });
    } else if (!step(elapsed)) {
      return simulation_.partialStep(current_, elapsed);
    }
  }
  return current_;
}

// Returns false if not even one whole step fits.
bool Timeline::stepToward(double elapsed) {
  const double end = simulation_.stepEnd(current_);
  if (!std::isfinite(end) || end - stepSlack * (end - current_.elapsed) > elapsed) return false;
  const bool keeping = budgetBytes_ > 0 && spacing_ > 0;
  const double limit = keeping ? std::min(elapsed, current_.elapsed + spacing_) : elapsed;
  current_ = simulation_.advance(current_, limit);
  if (keeping) keepCheckpoint(current_);
  return true;
}

void Timeline::rewindTo(double elapsed) {
  if (!isOnTheWayTo(current_, elapsed)) current_ = *initial_;
  for (const State& checkpoint : checkpoints_) {
    if (checkpoint.elapsed > current_.elapsed && isOnTheWayTo(checkpoint, elapsed)) current_ = checkpoint;
  }
}

void Timeline::keepCheckpoint(const State& state) {
  const double latest = checkpoints_.empty() ? 0 : checkpoints_.back().elapsed;
  if (state.elapsed - latest < 0.99 * spacing_) return;
  checkpoints_.push_back({state, std::size_t(context_.ranks().largest(double(state.bytes())))});
  thinCheckpoints();
}

// Drops one checkpoint at a time, the one that leaves the smallest gap, to keep spacing and memory use even.
void Timeline::thinCheckpoints() {
  while (checkpoints_.size() > maxCheckpoints || checkpointBytes() > budgetBytes_) {
    // The newest is also the current state, and goes if it is too close to the one before it.
    std::size_t victim = checkpoints_.size() - 1;
    const auto timeBefore = [&](std::size_t index) {
      return index == 0 ? 0 : checkpoints_[index - 1].elapsed;
    };
    double smallestGap = checkpoints_[victim].elapsed - timeBefore(victim);
    for (std::size_t index = 0; index + 1 < checkpoints_.size(); ++index) {
      const double gap = checkpoints_[index + 1].elapsed - timeBefore(index);
      if (gap <= smallestGap) {
        smallestGap = gap;
        victim = index;
      }
    }
    checkpoints_.erase(checkpoints_.begin() + std::ptrdiff_t(victim));
  }
}

std::size_t Timeline::checkpointBytes() const {
  std::size_t total = 0;
  for (const Checkpoint& checkpoint : checkpoints_) total += checkpoint.bytes;
  return total;
}

}  // namespace kinema
