#include "filters/pipeline/medium_series.h"

#include <algorithm>
#include <numeric>

#include "core/devices/side_thread.h"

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
  mediumTimes_ = series.times();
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

void MediumSeries::keepStepsIn(StepStore& store, std::function<std::size_t()> budgetBytes) {
  // Each rank would keep other steps, and loading is collective.
  if (mediumClock_.isSteady() || !ranks().isAlone()) return store.clear();
  store_ = &store;
  storeBudget_ = std::move(budgetBytes);
}

std::shared_ptr<MediumSeries::Loader> MediumSeries::addLoader(Context& context, Load load,
                                                              StepStore::Conversion conversion,
                                                              bool mayLoadAhead) {
  if (store_ != nullptr) {
    std::set<int> wanted;
    double elapsed = 0;
    for (std::size_t n = 0; n <= mediumInput_->times().size() && elapsed < std::abs(settings_.duration);
         ++n) {
      const InputInterval interval = mediumClock_.intervalAfter(elapsed);
      wanted.insert({interval.first, interval.second});
      elapsed = interval.end;
    }
    conversion.description += concat(' ', &context.device());
    store_->serve(std::move(conversion), wanted, storeBudget_());
  }
  auto loader = std::make_shared<Loader>(Loader{context, std::move(load)});
  if (mayLoadAhead) loadingAhead_.push_back(loader);
  return loader;
}

std::any MediumSeries::fetch(Loader& loader, Context& context, int step) {
  if (store_ != nullptr) {
    if (std::any kept = store_->find(step); kept.has_value()) return kept;
  }
  auto [loaded, bytes] = loader.load(context, step);
  loader.bytes = bytes;
  if (store_ != nullptr) store_->offer(step, loaded, bytes);
  return loaded;
}

std::any MediumSeries::take(Loader& loader, int step) {
  SideThread::leaveToMainThread();
  if (loader.stepAhead != step) return fetch(loader, loader.context, step);
  loader.stepAhead = -1;
  if (loader.failure) std::rethrow_exception(std::exchange(loader.failure, nullptr));
  return std::exchange(loader.ahead, {});
}

std::size_t MediumSeries::bytesToLoadAhead() const {
  std::size_t bytes = 0;
  for (const auto& each : loadingAhead_) {
    if (const auto loader = each.lock()) bytes += loader->bytes;
  }
  return bytes;
}

void MediumSeries::loadAhead(double elapsed) {
  const InputInterval before = mediumClock_.intervalAfter(mediumClock_.justBefore(elapsed));
  const InputInterval after = mediumClock_.intervalAfter(elapsed);
  const int step = after.second;
  if (step == before.first || step == before.second) return;
  for (const auto& each : loadingAhead_) {
    const std::shared_ptr<Loader> living = each.lock();
    if (!living || living->stepAhead == step) continue;
    Loader& loader = *living;
    loader.stepAhead = -1;
    loader.ahead.reset();
    loader.failure = nullptr;
    try {
      Context own(loader.context.device());
      loader.ahead = fetch(loader, own, step);
    } catch (const OutOfMemory&) {
      return;  // there may be room when the step is due, since the one before is freed first
    } catch (const Error&) {
      loader.failure = std::current_exception();
    }
    loader.stepAhead = step;
    if (loader.failure) return;
  }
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
  // With a steady medium, only the start is taken from the time steps.
  const bool isSteady = mediumClock_.isSteady();
  if (!reportOverrun(frame, isSteady ? input_.times() : mediumTimes_, isSteady))
    reportOverrun(frame, otherTimes_, false);
}

bool MediumSeries::reportOverrun(Frame& frame, const std::vector<double>& times, bool readsOnlyStart) const {
  if (times.size() < 2 || beyondData_ != BeyondData::Warn) return false;
  const double slack = 1e-6 * (times.back() - times.front());
  const auto isCovered = [&](double time) {
    return time >= times.front() - slack && time <= times.back() + slack;
  };
  const double start = frame.schedule.start;
  const double end = frame.schedule.end();
  if (isCovered(start) && (isCovered(end) || readsOnlyStart)) return false;
  frame.warnings.push_back(concat("The run, from ", start, " to ", end,
                                  ", goes past the input's time steps (", times.front(), " to ", times.back(),
                                  "), so the nearest one is held. Shorten or move the run, or set "
                                  "BeyondData to Hold or Loop."));
  return true;
}

}  // namespace kinema
