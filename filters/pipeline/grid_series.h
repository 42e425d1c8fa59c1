#pragma once

#include <map>

#include "filters/grid/evolved_arrays.h"
#include "filters/grid/grid_medium.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/run.h"

namespace kinema {

/// What to do when a run goes on past the input's first or last time step.
enum class BeyondData { Warn, Hold, Loop };

/// A grid over time, as any filter that runs on one needs it: one shape, and a medium for each time step.
class GridSeries {
public:
  /// The series that these arrays of the input come from: the input, or one further upstream.
  using OriginOf = std::function<InputSeries&(const std::vector<FoundArray>&)>;

  /// `start` is the input at the start time. Throws Error if it is no grid, or lacks an array.
  GridSeries(InputSeries& input, vtkDataObject* start, const MediumSelection& selection,
             const RunSettings& settings, BeyondData beyondData, const OriginOf& originOf);

  const GridShape& shape() const { return shape_; }
  const MediumSelection& selection() const { return selection_; }
  vtkMTimeType editTime() const { return input_.editTime(); }

  /// Steady if the time steps hold nothing that the medium is made from.
  const InputClock& mediumClock() const { return mediumClock_; }

  /// `layout` and this series must outlive the result.
  template <class Real>
  MediumSource mediumSource(Context& context, const GridLayout& layout);

  Ranks& ranks() const { return input_.ranks(); }

  /// The whole grid whose other arrays go with a frame.
  vtkDataSet* shownAt(double elapsed) { return checkedStep(input_, inputClock_.stepShownAt(elapsed)); }
  /// Makes the frame's first output a shallow copy of this rank's piece of that grid.
  ShownGrid passInput(Frame& frame, double elapsed);

  /// The median gap between the medium's time steps; 0 if it is steady.
  double usualTimeStep() const;

  /// For every frame. Empty ones are left out.
  void addWarnings(const std::vector<std::string>& warnings);
  /// Gives the frame those, and what the run has found on its way there.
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
  /// The earliest of each kind, with the elapsed time from which it holds.
  std::map<FlowFault, std::pair<double, std::string>> flowFaults_;
  bool hasSeenMotion_ = false;
};

}  // namespace kinema
