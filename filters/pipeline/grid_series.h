#pragma once

#include "filters/grid/evolved_arrays.h"
#include "filters/grid/grid_medium.h"
#include "filters/pipeline/medium_series.h"

namespace kinema {

/// A grid over time: one shape, and for each time step a medium (velocity, solids and coefficients).
class GridSeries final : public MediumSeries {
public:
  /// `start` is the input at the start time. Throws Error if it is no grid, or lacks an array.
  GridSeries(InputSeries& input, vtkDataObject* start, const MediumSelection& selection,
             const RunSettings& settings, BeyondData beyondData, const OriginOf& originOf);

  const GridShape& shape() const { return shape_; }
  const MediumSelection& selection() const { return selection_; }

  /// `layout` and this series must outlive the result.
  template <class Real>
  MediumSource mediumSource(Context& context, const GridLayout& layout);

  /// The whole input grid at the time step that a frame shows. The arrays that pass through come from it.
  vtkDataSet* shownAt(double elapsed) { return checkedStep(input_, inputClock_.stepShownAt(elapsed)); }
  /// `series` is the input, or one further upstream.
  vtkDataSet* checkedStep(InputSeries& series, int step) const;
  /// Makes the frame's first output a shallow copy of this rank's piece of that grid.
  ShownGrid passInput(Frame& frame, double elapsed);

private:
  const GridShape shape_;
  const MediumSelection selection_;
  MediumSource names_;
};

}  // namespace kinema
