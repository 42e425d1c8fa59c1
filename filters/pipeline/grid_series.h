#pragma once

#include <map>

#include "filters/grid/evolved_arrays.h"
#include "filters/grid/grid_medium.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/run.h"

namespace kinema {

/// What to do when a run goes on past the input's first or last time step.
enum class BeyondData { Warn, Hold, Loop };

/// A grid over time: one shape, and for each time step a medium (velocity, solids and coefficients).
class GridSeries {
public:
  /// Finds the series that supplies these arrays: the filter's input, or one further upstream.
  using OriginOf = std::function<InputSeries&(const std::vector<FoundArray>&)>;

  /// `start` is the input at the start time. Throws Error if it is no grid, or lacks an array.
  GridSeries(InputSeries& input, vtkDataObject* start, const MediumSelection& selection,
             const RunSettings& settings, BeyondData beyondData, const OriginOf& originOf);

  const GridShape& shape() const { return shape_; }
  const MediumSelection& selection() const { return selection_; }
  vtkMTimeType editTime() const { return input_.editTime(); }

  /// Steady if no array of the medium comes from an input with several time steps.
  const InputClock& mediumClock() const { return mediumClock_; }

  /// `layout` and this series must outlive the result.
  template <class Real>
  MediumSource mediumSource(Context& context, const GridLayout& layout);

  Ranks& ranks() const { return input_.ranks(); }

  /// The whole input grid at the time step that a frame shows. The arrays that pass through come from it.
  vtkDataSet* shownAt(double elapsed) { return checkedStep(input_, inputClock_.stepShownAt(elapsed)); }
  /// Makes the frame's first output a shallow copy of this rank's piece of that grid.
  ShownGrid passInput(Frame& frame, double elapsed);

  /// The median gap between the medium's time steps; 0 if it is steady.
  double usualTimeStep() const;

  /// Adds warnings that every frame repeats. Empty strings are left out.
  void addWarnings(const std::vector<std::string>& warnings);
  /// Gives the frame the added warnings, and those about the flow up to the frame's time.
  void reportWarnings(Frame& frame) const;

private:
  void reportOverrun(Frame& frame) const;
  vtkDataSet* checkedStep(InputSeries& series, int step) const;

  InputSeries& input_;
  InputSeries* mediumInput_ = nullptr;  ///< null if the medium is made from no array
  const GridShape shape_;
  const MediumSelection selection_;
  const BeyondData beyondData_;
  InputClock inputClock_;
  InputClock mediumClock_;
  MediumSource names_;
  std::vector<std::string> warnings_;
  /// The earliest warning for each kind of fault, with the elapsed time from which it applies.
  std::map<FlowFault, std::pair<double, std::string>> flowFaults_;
  bool hasSeenMotion_ = false;
};

}  // namespace kinema
