#include "filters/pipeline/grid_series.h"

#include "core/error.h"
#include "filters/arrays/composite.h"

namespace kinema {

GridSeries::GridSeries(InputSeries& input, vtkDataObject* start, const MediumSelection& selection,
                       const RunSettings& settings, BeyondData beyondData, const OriginOf& originOf)
    : MediumSeries(input, settings, beyondData), shape_(gridIn(start)), selection_(selection) {
  const GridMedium medium(gridIn(start), shape_, selection);
  names_ = medium.describe();
  if (medium.arrays().empty()) return;
  const std::string still =
      concat("The velocity ", names_.velocityName,
             " is 0 everywhere along the grid's axes, so it moves nothing. Check Velocity, or "
             "VelocityX, VelocityY and VelocityZ");
  setMediumInput(originOf(medium.arrays()), selection.velocity ? still : "");
}

vtkDataSet* GridSeries::checkedStep(InputSeries& series, int step) const {
  vtkDataSet* grid = gridIn(series.wholeGridAt(series.timeOfStep(step)));
  if (series.times().size() > 1) shape_.requireSame(GridShape(grid), series.times()[step]);
  return grid;
}

ShownGrid GridSeries::passInput(Frame& frame, double elapsed) {
  vtkDataSet* whole = shownAt(elapsed);
  return {passOnlyBlock(input_.at(input_.timeOfStep(inputClock_.stepShownAt(elapsed))), frame.outputs[0]),
          whole};
}

template <class Real>
MediumSource GridSeries::mediumSource(Context& context, const GridLayout& layout) {
  MediumSource source = names_;
  source.load = [this, &context, &layout](int step) {
    if (mediumInput_ == nullptr) return MediumStep();
    vtkDataSet* grid = checkedStep(*mediumInput_, step);
    return loadStep(step, [&] {
      return GridMedium(grid, shape_, selection_).upload<Real>(context, layout, mediumInput_->editTime());
    });
  };
  listenTo(source);
  return source;
}

template MediumSource GridSeries::mediumSource<float>(Context&, const GridLayout&);
template MediumSource GridSeries::mediumSource<double>(Context&, const GridLayout&);

}  // namespace kinema
