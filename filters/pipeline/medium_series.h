#pragma once

#include "filters/pipeline/input_series.h"
#include "filters/pipeline/run.h"
#include "time/input_clock.h"

namespace kinema {

/// What to do when a run goes on past the input's first or last time step.
enum class BeyondData { Warn, Hold, Loop };

/// What a grid and a mesh over time have in common: their clocks, and the warnings that every frame repeats.
class MediumSeries {
public:
  virtual ~MediumSeries() = default;

  Ranks& ranks() const { return input_.ranks(); }
  vtkMTimeType editTime() const { return input_.editTime(); }

  /// Steady if no array of the medium comes from an input with several time steps.
  const InputClock& mediumClock() const { return mediumClock_; }
  const InputClock& inputClock() const { return inputClock_; }
  /// The median gap between the medium's time steps; 0 if it is steady.
  double usualTimeStep() const;

  /// Empty strings are left out.
  void addWarnings(const std::vector<std::string>& warnings);
  /// For a run in which other things move the particles, so that a velocity of 0 is no mistake.
  void allowStillness() { stillWarning_.clear(); }
  const std::vector<std::string>& addedWarnings() const { return warnings_; }
  /// Gives the frame the added warnings, and those about the flow up to the frame's time.
  void reportWarnings(Frame& frame) const;

protected:
  MediumSeries(InputSeries& input, const RunSettings& settings, BeyondData beyondData);

  /// Says where the medium's arrays are read from. `stillWarning` is for a velocity that never moves
  /// anything, without its last words; empty if there is no velocity.
  void setMediumInput(InputSeries& series, std::string stillWarning);
  virtual void reportFlowFaults(Frame&) const {}

  /// Runs `load`, and adds the time to any Error.
  template <class Load>
  auto loadStep(int step, const Load& load) const {
    try {
      return load();
    } catch (const Error& error) {
      if (mediumClock_.isSteady()) throw;
      throw Error("At time ", mediumInput_->times()[step], ": ", error.what());
    }
  }

  InputSeries& input_;
  InputSeries* mediumInput_ = nullptr;  ///< null if the medium is made from no array
  InputClock inputClock_;
  bool hasSeenMotion_ = false;

private:
  InputClock clockOf(const InputSeries& series) const;
  void reportOverrun(Frame& frame) const;

  const RunSettings settings_;
  const BeyondData beyondData_;
  InputClock mediumClock_;
  std::string stillWarning_;
  std::vector<std::string> warnings_;
};

}  // namespace kinema
