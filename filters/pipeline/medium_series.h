#pragma once

#include <map>

#include "filters/arrays/array_selection.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/run.h"
#include "grid/medium.h"
#include "time/input_clock.h"

namespace kinema {

/// What to do when a run goes on past the input's first or last time step.
enum class BeyondData { Warn, Hold, Loop };

/// What a grid and a mesh over time have in common: their clocks, and the warnings that every frame repeats.
class MediumSeries {
public:
  /// Finds the series that supplies these arrays: the filter's input, or one further upstream.
  using OriginOf = std::function<InputSeries&(const std::vector<FoundArray>&)>;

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
  /// Call when a velocity is read that is not 0 everywhere.
  void noteMotion() { hasSeenMotion_ = true; }
  const std::vector<std::string>& addedWarnings() const { return warnings_; }
  /// Gives the frame the added warnings, and those about the flow up to the frame's time.
  void reportWarnings(Frame& frame) const;

protected:
  MediumSeries(InputSeries& input, const RunSettings& settings, BeyondData beyondData);

  /// Says where the medium's arrays are read from. `stillWarning` is for a velocity that never moves
  /// anything, without its last words; empty if there is no velocity.
  void setMediumInput(InputSeries& series, std::string stillWarning);
  /// Has `source` tell this series of motion and of faults.
  void listenTo(MediumSource& source);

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

private:
  InputClock clockOf(const InputSeries& series) const;
  void reportOverrun(Frame& frame) const;

  const RunSettings settings_;
  const BeyondData beyondData_;
  InputClock mediumClock_;
  std::string stillWarning_;
  bool hasSeenMotion_ = false;
  std::vector<std::string> warnings_;
  /// The earliest warning for each kind of fault, with the elapsed time from which it applies.
  std::map<FlowFault, std::pair<double, std::string>> flowFaults_;
};

}  // namespace kinema
