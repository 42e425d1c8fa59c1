#pragma once

#include <memory>
#include <optional>

#include "filters/pipeline/run.h"
#include "vtkObject.h"

namespace kinema {

/// A run that a filter keeps between updates, with its timeline and what it does ahead of need. Checkpoints,
/// the next frame and the next time step share half of the spare memory.
class ActiveRun final : public Run {
public:
  /// The run leaves `spareBytes` on its device, whose pool is to stay under `ceilingBytes`.
  ActiveRun(vtkObject* filter, Context& context, std::unique_ptr<Run> run, double duration,
            std::size_t spareBytes, std::size_t ceilingBytes);
  ActiveRun(const ActiveRun&) = delete;
  ActiveRun& operator=(const ActiveRun&) = delete;
  ~ActiveRun() override;

  Simulation& simulation() override { return run_->simulation(); }
  bool stepsDependOnDuration() const override { return run_->stepsDependOnDuration(); }
  /// Hands over the frame that was written ahead, if it is this one.
  State writeFrame(Frame& frame) override;

  Timeline& timeline() { return timeline_; }
  const Ranks& ranks() const { return context_.ranks(); }
  bool serves(double duration) const;

  /// Call before each frame, with the most that the user allows checkpoints.
  void keepCheckpoints(const Schedule& schedule, std::size_t mostBytes);
  /// Call after each frame. If the frames are being played, starts on the next.
  void lookAhead(const Frame& frame);
  /// Whether that was the frame at this time.
  bool foresaw(double time) const;

private:
  struct NextFrame;

  void prepare(NextFrame& next);
  void feedFrom(MediumSeries& series);
  /// Returns false, with nothing set aside, if there is no room.
  bool setAside(std::size_t& share, std::size_t bytes);

  vtkObject* filter_;
  Context& context_;
  std::unique_ptr<Run> run_;
  Timeline timeline_;
  const double duration_;
  const std::size_t spareBytes_;
  const std::size_t ceilingBytes_;
  std::size_t forCheckpoints_ = 0;
  std::size_t forNextFrame_ = 0;
  std::size_t forNextTimeStep_ = 0;
  double frameSpacing_ = 0;
  std::optional<double> lastTime_;
  std::size_t stateBytes_ = 0;  ///< of the latest frame
  std::unique_ptr<NextFrame> next_;
};

}  // namespace kinema
