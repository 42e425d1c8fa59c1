#pragma once

#include <memory>
#include <optional>

#include "filters/pipeline/run.h"

namespace kinema {

/// A run that a filter keeps between updates, with its timeline and what it does ahead of need. Checkpoints,
/// the next frame and the next time step share half of the spare memory.
class ActiveRun {
public:
  /// `owner` is the filter, as WorkAhead knows it. The run leaves `spareBytes` on its device.
  ActiveRun(const void* owner, Context& context, std::unique_ptr<Run> run, double duration,
            std::size_t spareBytes);
  ActiveRun(const ActiveRun&) = delete;
  ActiveRun& operator=(const ActiveRun&) = delete;
  ~ActiveRun();

  Run& run() const { return *run_; }
  Timeline& timeline() { return timeline_; }
  const Ranks& ranks() const { return context_.ranks(); }
  bool serves(double duration) const;

  /// Call before each frame, with the most that the user allows checkpoints.
  void keepCheckpoints(const Schedule& schedule, std::size_t mostBytes);
  /// Call after each frame. If the frames are being played, starts on the next.
  void lookAhead(const Frame& frame);
  /// Whether that was the frame at this time.
  bool foresaw(double time) const { return foreseen_ == time; }

private:
  void feedFrom(MediumSeries& series);
  /// Returns false, with nothing set aside, if there is no room.
  bool setAside(std::size_t& share, std::size_t bytes);

  const void* owner_;
  Context& context_;
  std::unique_ptr<Run> run_;
  Timeline timeline_;
  const double duration_;
  const std::size_t spareBytes_;
  std::size_t forCheckpoints_ = 0;
  std::size_t forNextFrame_ = 0;
  std::size_t forNextTimeStep_ = 0;
  double frameSpacing_ = 0;
  std::optional<double> lastTime_;
  std::optional<double> foreseen_;
};

}  // namespace kinema
