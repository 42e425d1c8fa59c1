#include "filters/pipeline/active_run.h"

#include <cmath>

#include "filters/pipeline/medium_series.h"
#include "filters/pipeline/work_ahead.h"

namespace kinema {
namespace {

/// The frame that follows `time`, if the step there from `last` was no longer than that between two frames.
std::optional<double> nextFrameAfter(const Schedule& schedule, double last, double time) {
  constexpr double slack = 1e-6;
  const double spacing = schedule.frameSpacing();
  if (!schedule.animate || spacing == 0) return std::nullopt;
  const double place = schedule.elapsedAt(time) / spacing;
  const double move = place - schedule.elapsedAt(last) / spacing;
  if (move == 0 || std::abs(move) > 1 + slack) return std::nullopt;
  const double next = move > 0 ? std::floor(place + slack) + 1 : std::ceil(place - slack) - 1;
  if (next < 0 || next >= schedule.frameCount) return std::nullopt;
  return schedule.frameTime(int(next));
}

}  // namespace

ActiveRun::ActiveRun(const void* owner, Context& context, std::unique_ptr<Run> run, double duration,
                     std::size_t spareBytes)
    : owner_(owner),
      context_(context),
      run_(std::move(run)),
      timeline_(context, run_->simulation()),
      duration_(duration),
      spareBytes_(spareBytes) {
  // On the CPU, loading and computing would only compete for the cores.
  MediumSeries* series = run_->series();
  if (series != nullptr && context.device().isGpu() && context.ranks().isAlone()) feedFrom(*series);
}

ActiveRun::~ActiveRun() {
  WorkAhead::drop(owner_);
}

bool ActiveRun::serves(double duration) const {
  return duration == duration_ || (duration * duration_ > 0 && !run_->stepsDependOnDuration());
}

void ActiveRun::feedFrom(MediumSeries& series) {
  if (series.mediumClock().isSteady()) return;
  const auto endOfInterval = [this, &series](double elapsed) {
    const std::size_t bytes = series.bytesToLoadAhead();
    return bytes > 0 && setAside(forNextTimeStep_, bytes) ? series.mediumClock().intervalAfter(elapsed).end
                                                          : infinity<double>;
  };
  timeline_.setFeed({endOfInterval, [&series](double elapsed) { series.loadAhead(elapsed); }});
}

bool ActiveRun::setAside(std::size_t& share, std::size_t bytes) {
  const bool fits = bytes <= spareBytes_ / 4;
  share = fits ? bytes : 0;
  timeline_.setCheckpoints(std::min(forCheckpoints_, spareBytes_ / 2 - forNextFrame_ - forNextTimeStep_),
                           frameSpacing_);
  return fits;
}

void ActiveRun::keepCheckpoints(const Schedule& schedule, std::size_t mostBytes) {
  forCheckpoints_ = schedule.animate ? mostBytes : 0;
  frameSpacing_ = schedule.frameSpacing();
  setAside(forNextFrame_, forNextFrame_);
}

void ActiveRun::lookAhead(const Frame& frame) {
  WorkAhead::drop(owner_);
  const std::optional<double> last = std::exchange(lastTime_, frame.time);
  // The ranks could not agree on when to stop without talking to each other on the side.
  foreseen_ =
      last && context_.ranks().isAlone() ? nextFrameAfter(frame.schedule, *last, frame.time) : std::nullopt;
  if (!foreseen_ || !setAside(forNextFrame_, 2 * frame.stateBytes)) return foreseen_.reset();
  WorkAhead::plan(owner_, context_.device(),
                  [this, elapsed = frame.schedule.elapsedAt(*foreseen_)] { timeline_.prepare(elapsed); });
}

}  // namespace kinema
