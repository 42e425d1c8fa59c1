#include "filters/pipeline/grid_series.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "filters/arrays/composite.h"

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
    try {
      return GridMedium(grid, shape_, selection_).upload<Real>(context, layout, mediumInput_->editTime());
    } catch (const Error& error) {
      if (mediumClock_.isSteady()) throw;
      throw Error("At time ", mediumInput_->times()[step], ": ", error.what());
    }
  };
  source.warn = [this](FlowFault fault, double elapsed, const std::string& warning) {
    const auto [known, isNew] = flowFaults_.try_emplace(fault, elapsed, warning);
    if (elapsed < known->second.first) known->second = {elapsed, warning};
  };
  source.noteMotion = [this] { hasSeenMotion_ = true; };
  return source;
}

template MediumSource GridSeries::mediumSource<float>(Context&, const GridLayout&);
template MediumSource GridSeries::mediumSource<double>(Context&, const GridLayout&);

double GridSeries::usualTimeStep() const {
  if (mediumClock_.isSteady()) return 0;
  std::vector<double> gaps(mediumInput_->times().size());
  std::adjacent_difference(mediumInput_->times().begin(), mediumInput_->times().end(), gaps.begin());
  std::sort(gaps.begin() + 1, gaps.end());
  return gaps[(gaps.size() + 1) / 2];
}

void GridSeries::addWarnings(const std::vector<std::string>& warnings) {
  std::copy_if(warnings.begin(), warnings.end(), std::back_inserter(warnings_),
               [](const std::string& warning) { return !warning.empty(); });
}

void GridSeries::reportWarnings(Frame& frame) const {
  frame.warnings.insert(frame.warnings.end(), warnings_.begin(), warnings_.end());
  for (const auto& [fault, found] : flowFaults_) {
    if (found.first <= mediumClock_.justBefore(frame.elapsed())) frame.warnings.push_back(found.second);
  }
  // An unsteady flow may yet start.
  const bool isAllSeen =
      mediumClock_.isSteady() || (frame.time == frame.schedule.end() && frame.elapsed() > 0);
  if (selection_.velocity && !hasSeenMotion_ && isAllSeen) {
    frame.warnings.push_back(
        concat("The velocity ", names_.velocityName,
               " is 0 everywhere along the grid's axes, so it moves nothing. Check Velocity, or "
               "VelocityX, VelocityY and VelocityZ",
               mediumClock_.isSteady() ? "." : ", and the run's times."));
  }
  reportOverrun(frame);
}

void GridSeries::reportOverrun(Frame& frame) const {
  // With a steady medium, only the start is taken from the time steps.
  const std::vector<double>& times = (mediumClock_.isSteady() ? input_ : *mediumInput_).times();
  if (times.size() < 2 || beyondData_ != BeyondData::Warn) return;
  const double slack = 1e-6 * (times.back() - times.front());
  const auto isCovered = [&](double time) {
    return time >= times.front() - slack && time <= times.back() + slack;
  };
  const double start = frame.schedule.start;
  const double end = frame.schedule.end();
  if (isCovered(start) && (isCovered(end) || mediumClock_.isSteady())) return;
  frame.warnings.push_back(concat("The run, from ", start, " to ", end,
                                  ", goes past the input's time steps (", times.front(), " to ", times.back(),
                                  "), so the nearest one is held. Shorten or move the run, or set "
                                  "BeyondData to Hold or Loop."));
}

}  // namespace kinema
