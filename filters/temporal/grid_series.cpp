#include "temporal/grid_series.h"

#include <algorithm>

#include "runtime/error.h"

namespace kinema {

GridSeries::GridSeries(InputSeries& input, vtkDataObject* start, const MediumSelection& selection,
                       const RunSettings& settings, BeyondData beyondData, const OriginOf& originOf)
    : input_(input), shape_(gridIn(start)), selection_(selection), beyondData_(beyondData) {
  const auto clockOf = [&](const InputSeries& series) {
    return InputClock(series.times(), settings.startTime, settings.duration < 0,
                      beyondData == BeyondData::Loop);
  };
  inputClock_ = clockOf(input);
  const GridMedium medium(gridIn(start), shape_, selection);
  names_ = medium.describe();
  if (medium.arrays().empty()) return;
  mediumInput_ = &originOf(medium.arrays());
  mediumClock_ = clockOf(*mediumInput_);
}

vtkDataObject* GridSeries::checkedStep(InputSeries& series, int step) const {
  vtkDataObject* data = series.step(step);
  if (series.times().size() > 1) shape_.requireSame(GridShape(gridIn(data)), series.times()[step]);
  return data;
}

template <class Real>
MediumSource GridSeries::mediumSource(Device& device, const GridLayout& layout) {
  MediumSource source = names_;
  source.load = [this, &device, &layout](int step) {
    if (mediumInput_ == nullptr) return MediumStep();
    vtkDataSet* grid = gridIn(checkedStep(*mediumInput_, step));
    try {
      return GridMedium(grid, shape_, selection_).upload<Real>(device, layout, mediumInput_->editTime());
    } catch (const Error& error) {
      if (mediumClock_.isSteady()) throw;
      throw Error("At time ", mediumInput_->times()[step], ": ", error.what());
    }
  };
  return source;
}

template MediumSource GridSeries::mediumSource<float>(Device&, const GridLayout&);
template MediumSource GridSeries::mediumSource<double>(Device&, const GridLayout&);

void GridSeries::reportOverrun(Frame& frame) const {
  if (mediumClock_.isSteady() || beyondData_ != BeyondData::Warn) return;
  const double first = mediumInput_->times().front();
  const double last = mediumInput_->times().back();
  const double slack = 1e-6 * (last - first);
  const double start = frame.schedule.start;
  const double end = frame.schedule.end();
  if (std::min(start, end) >= first - slack && std::max(start, end) <= last + slack) return;
  frame.warnings.push_back(concat("The run, from ", start, " to ", end,
                                  ", goes past the input's time steps (", first, " to ", last,
                                  "), so the nearest one is held. Change StartTime or Duration, or set "
                                  "BeyondData to Hold or Loop."));
}

}  // namespace kinema
