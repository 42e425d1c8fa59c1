#pragma once

#include <map>

#include "core/error.h"
#include "filters/arrays/array_selection.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/run.h"
#include "filters/pipeline/step_store.h"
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
  InputClock clockOf(const InputSeries& series) const;
  InputSeries& input() const { return input_; }
  /// Where the medium's arrays are read from. There must be some.
  InputSeries& mediumInput() const { return *mediumInput_; }
  /// Warns too if the run goes past the time steps of this series.
  void alsoReads(const InputSeries& series) { otherTimes_ = series.times(); }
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

  /// Call before the medium is opened. Its time steps are taken from `store` and left there, within
  /// `budgetBytes()`, which is called once the device is chosen.
  void keepStepsIn(StepStore& store, std::function<std::size_t()> budgetBytes);
  /// What a time step takes on the device; 0 if it cannot be loaded ahead.
  std::size_t bytesToLoadAhead() const;
  /// Loads the time step that the interval after `elapsed` adds, while the run may be stepping on a
  /// SideThread.
  void loadAhead(double elapsed);

protected:
  /// A time step on the device, and its size there.
  using LoadedStep = std::pair<std::any, std::size_t>;
  using Load = std::function<LoadedStep(Context&, int step)>;

  /// Returns a function that gives the steps that `load` does, if it can from those kept or loaded ahead.
  /// With `mayLoadAhead`, `load` changes nothing that a step of the run reads.
  template <class Step>
  std::function<Step(int)> loaderOf(Context& context, Load load, StepStore::Conversion conversion,
                                    bool mayLoadAhead) {
    const auto loader = addLoader(context, std::move(load), std::move(conversion), mayLoadAhead);
    return [this, loader](int step) { return std::any_cast<Step>(take(*loader, step)); };
  }

  MediumSeries(InputSeries& input, const RunSettings& settings, BeyondData beyondData);

  /// Says where the medium's arrays are read from. `stillWarning` is for a velocity that never moves
  /// anything, without its last words; empty if there is no velocity.
  void setMediumInput(InputSeries& series, std::string stillWarning);
  /// Has `source` tell this series of motion and of faults.
  void listenTo(MediumSource& source);

  /// Runs `load`, and adds the time to any Error that its data causes.
  template <class Read>
  auto loadStep(int step, const Read& load) const {
    try {
      return load();
    } catch (const OutOfMemory&) {
      throw;  // no fault of this time step
    } catch (const Error& error) {
      if (mediumClock_.isSteady()) throw;
      throw Error("At time ", mediumInput_->times()[step], ": ", error.what());
    }
  }

  InputSeries& input_;
  InputSeries* mediumInput_ = nullptr;  ///< null if the medium is made from no array
  InputClock inputClock_;

private:
  struct Loader {
    Context& context;
    Load load;
    std::size_t bytes = 0;  ///< of the latest step
    int stepAhead = -1;
    /// What loading that step gave: the step, or the Error that the run is to meet when it gets there.
    std::any ahead{};
    std::exception_ptr failure{};
  };

  std::shared_ptr<Loader> addLoader(Context& context, Load load, StepStore::Conversion conversion,
                                    bool mayLoadAhead);
  std::any take(Loader& loader, int step);
  std::any fetch(Loader& loader, Context& context, int step);
  /// Returns whether it warns.
  bool reportOverrun(Frame& frame, const std::vector<double>& times, bool readsOnlyStart) const;

  const RunSettings settings_;
  const BeyondData beyondData_;
  InputClock mediumClock_;
  /// A copy, since a filter further upstream may be deleted while a frame is written ahead.
  std::vector<double> mediumTimes_;
  std::vector<double> otherTimes_;
  std::vector<std::weak_ptr<Loader>> loadingAhead_;
  StepStore* store_ = nullptr;
  std::function<std::size_t()> storeBudget_;
  std::string stillWarning_;
  bool hasSeenMotion_ = false;
  std::vector<std::string> warnings_;
  /// The earliest warning for each kind of fault, with the elapsed time from which it applies.
  std::map<FlowFault, std::pair<double, std::string>> flowFaults_;
};

}  // namespace kinema
