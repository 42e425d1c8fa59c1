#include "filters/pipeline/grid_series.h"

#include "core/error.h"
#include "filters/arrays/composite.h"

namespace kinema {
namespace {

std::string describe(const GridShape& shape, std::size_t valueBytes) {
  std::ostringstream text;
  text << valueBytes << std::hexfloat;
  for (const GridShape::IndexAxis& axis : shape.axes) {
    text << ' ' << axis.points << ' ' << axis.first << ' ' << axis.spacing;
    for (const double part : axis.direction) text << ' ' << part;
    for (const double node : axis.nodes) text << ' ' << node;
  }
  return text.str();
}

std::size_t bytesOf(const MediumStep& step) {
  std::size_t bytes = step.solids.bytes();
  for (int a = 0; a < 3; ++a) bytes += step.velocity[a].bytes() + step.diffusivity.planes[a].bytes();
  for (const Buffer& map : step.maps) bytes += map.bytes();
  return bytes;
}

}  // namespace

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
  const auto load = [this, &layout](Context& loading, int step) {
    if (mediumInput_ == nullptr) return LoadedStep(MediumStep(), 0);
    vtkDataSet* grid = checkedStep(*mediumInput_, step);
    const MediumStep loaded = loadStep(step, [&] {
      return GridMedium(grid, shape_, selection_).upload<Real>(loading, layout, mediumInput_->editTime());
    });
    return LoadedStep(loaded, bytesOf(loaded));
  };
  source.load = loaderOf<MediumStep>(context, load,
                                     {concat(describe(shape_, sizeof(Real)), ' ', layout.onCells)}, true);
  listenTo(source);
  return source;
}

template MediumSource GridSeries::mediumSource<float>(Context&, const GridLayout&);
template MediumSource GridSeries::mediumSource<double>(Context&, const GridLayout&);

}  // namespace kinema
