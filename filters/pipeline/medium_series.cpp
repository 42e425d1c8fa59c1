#include "filters/pipeline/medium_series.h"

#include <algorithm>
#include <numeric>

namespace kinema {

MediumSeries::MediumSeries(InputSeries& input, const RunSettings& settings, BeyondData beyondData)
    : input_(input), settings_(settings), beyondData_(beyondData) {
  inputClock_ = clockOf(input);
}

InputClock MediumSeries::clockOf(const InputSeries& series) const {
  return {series.times(), settings_.startTime, settings_.duration < 0, beyondData_ == BeyondData::Loop};
}

void MediumSeries::setMediumInput(InputSeries& series, std::string stillWarning) {
  mediumInput_ = &series;
  mediumClock_ = clockOf(series);
  stillWarning_ = std::move(stillWarning);
}

void MediumSeries::listenTo(MediumSource& source) {
  source.warn = [this](FlowFault fault, double elapsed, const std::string& warning) {
    const auto [known, isNew] = flowFaults_.try_emplace(fault, elapsed, warning);
    if (elapsed < known->second.first) known->second = {elapsed, warning};
  };
  source.noteMotion = [this] { noteMotion(); };
}

double MediumSeries::usualTimeStep() const {
  if (mediumClock_.isSteady()) return 0;
  std::vector<double> gaps(mediumInput_->times().size());
  std::adjacent_difference(mediumInput_->times().begin(), mediumInput_->times().end(), gaps.begin());
  std::sort(gaps.begin() + 1, gaps.end());
  return gaps[(gaps.size() + 1) / 2];
}

void MediumSeries::addWarnings(const std::vector<std::string>& warnings) {
  std::copy_if(warnings.begin(), warnings.end(), std::back_inserter(warnings_),
               [](const std::string& warning) { return !warning.empty(); });
}

void MediumSeries::reportWarnings(Frame& frame) const {
  frame.warnings.insert(frame.warnings.end(), warnings_.begin(), warnings_.end());
  for (const auto& [fault, found] : flowFaults_) {
    if (found.first <= mediumClock_.justBefore(frame.elapsed())) frame.warnings.push_back(found.second);
  }
  // An unsteady flow may yet start.
  const bool isAllSeen = mediumClock_.isSteady() || frame.isLast();
  if (!stillWarning_.empty() && !hasSeenMotion_ && isAllSeen)
    frame.warnings.push_back(stillWarning_ + (mediumClock_.isSteady() ? "." : ", and the run's times."));
  reportOverrun(frame);
}

void MediumSeries::reportOverrun(Frame& frame) const {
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
