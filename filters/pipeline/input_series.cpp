#include "filters/pipeline/input_series.h"

#include <algorithm>
#include <cmath>

#include "core/devices/side_thread.h"
#include "core/error.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/field_data.h"
#include "filters/grid/distributed_grid.h"
#include "filters/grid/plain_grid.h"
#include "filters/parallel/controller_ranks.h"
#include "filters/pipeline/pipeline_walk.h"
#include "vtkAlgorithm.h"
#include "vtkAlgorithmOutput.h"
#include "vtkInformation.h"
#include "vtkStreamingDemandDrivenPipeline.h"
#include "vtkVersionMacros.h"

namespace kinema {
namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

constexpr std::size_t heldSteps = 2;
/// A source with a time range and no steps is sampled at this many even intervals.
constexpr int stepsPerRange = 100;
/// Closer time steps are merged, since dividing by a shorter interval can overflow Single.
constexpr double shortestInterval = 1e-30;

std::vector<double> timesOf(vtkInformation* input) {
  if (input->Has(Pipeline::TIME_STEPS()) != 0) {
    const double* steps = input->Get(Pipeline::TIME_STEPS());
    return {steps, steps + input->Length(Pipeline::TIME_STEPS())};
  }
  std::vector<double> times;
  if (input->Length(Pipeline::TIME_RANGE()) == 2) {
    const double* range = input->Get(Pipeline::TIME_RANGE());
    for (int step = 0; step <= stepsPerRange; ++step) {
      times.push_back(range[0] + (range[1] - range[0]) * step / stepsPerRange);
    }
  }
  return times;
}

}  // namespace

vtkInformation* InputSeries::information() const {
  SideThread::leaveToMainThread();
  return filter_->GetInputInformation(port_, 0);
}

double InputSeries::timeOfStep(int index) const {
  SideThread::leaveToMainThread();
  return times_.empty() ? 0 : times_[index];
}

void InputSeries::readInformation() {
  times_ = timesOf(information());
  timesAreFinite_ =
      std::all_of(times_.begin(), times_.end(), [](double time) { return std::isfinite(time); });
  if (!timesAreFinite_) times_.clear();
  std::sort(times_.begin(), times_.end());
  const auto areOne = [](double earlier, double later) { return later - earlier < shortestInterval; };
  times_.erase(std::unique(times_.begin(), times_.end(), areOne), times_.end());

  const vtkMTimeType editTime =
      Pipeline::SafeDownCast(filter_->GetInputExecutive(port_, 0))->GetPipelineMTime();
  if (std::exchange(editTime_, editTime) == editTime) return;
  forget();
  restored_.reset();
}

void InputSeries::refresh() {
  filter_->GetInputAlgorithm(port_, 0)->UpdateInformation();
  readInformation();
  noteRequest();
}

// A reader given a time a hair before one of its steps would return the step before.
double InputSeries::snapped(double time) const {
  if (times_.size() < 2 || !(time > times_.front())) return firstTime();
  if (time >= times_.back()) return times_.back();
  const auto after = std::upper_bound(times_.begin(), times_.end(), time);
  const double tolerance = 1e-6 * (after[0] - after[-1]);
  if (time - after[-1] <= tolerance) return after[-1];
  return after[0] - time <= tolerance ? after[0] : time;
}

void InputSeries::request(double time) {
  vtkInformation* input = information();
  if (times_.empty()) {
    input->Remove(Pipeline::UPDATE_TIME_STEP());
  } else {
    input->Set(Pipeline::UPDATE_TIME_STEP(), snapped(time));
  }
  askForWholeExtent();
}

void InputSeries::askForWholeExtent() {
  vtkInformation* input = information();
  if (input->Has(Pipeline::WHOLE_EXTENT()) != 0) {
    input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
}

std::optional<double> InputSeries::timeOfUpstream() const {
  vtkDataObject* data = vtkDataObject::GetData(information());
  if (data == nullptr || data->GetInformation()->Has(vtkDataObject::DATA_TIME_STEP()) == 0)
    return std::nullopt;
  return data->GetInformation()->Get(vtkDataObject::DATA_TIME_STEP());
}

void InputSeries::noteRequest() {
  askedTime_.reset();
  if (information()->Has(Pipeline::UPDATE_TIME_STEP()) != 0)
    askedTime_ = information()->Get(Pipeline::UPDATE_TIME_STEP());
}

void InputSeries::passRequest(std::optional<double> needed) {
  noteRequest();
  request(needed.value_or(held_.empty() ? firstTime() : held_.back().time));
  if (times_.empty()) return;
  std::optional<double> time = needed ? std::nullopt : timeOfUpstream();
  // Another branch may be updated in the same pass, through the same request.
  if (askedTime_ && mayShareSource(filter_, port_))
    time = upstreamHoldsDataFor(*askedTime_) ? timeOfUpstream() : askedTime_;
  if (time) information()->Set(Pipeline::UPDATE_TIME_STEP(), *time);
}

std::pair<std::ptrdiff_t, std::ptrdiff_t> InputSeries::placeAmongSteps(double time) const {
  const auto [first, last] = std::equal_range(times_.begin(), times_.end(), time);
  return {first - times_.begin(), last - times_.begin()};
}

// A reader gives one dataset for all the times between two of its steps, but reads it again for each.
bool InputSeries::upstreamHoldsDataFor(double time) const {
  if (!restored_) return false;
  const auto [asked, given] = *restored_;
  vtkAlgorithm* producer = producerOf(filter_, port_);
  const bool isReader = producer->GetTotalNumberOfInputConnections() == 0 &&
                        std::string_view(producer->GetClassName()).find("Reader") != std::string_view::npos;
  return (isReader || (given != asked && followsItsSource(producer))) && timeOfUpstream() == given &&
         placeAmongSteps(time) == placeAmongSteps(asked);
}

void InputSeries::restore(const std::optional<double>& time) {
  hasMoved_ = false;
  const double wanted = time.value_or(firstTime());
  if (times_.size() > 1 && std::isfinite(wanted) && ranks().any(!upstreamHoldsDataFor(wanted))) {
    request(wanted);
    information()->Set(Pipeline::UPDATE_TIME_STEP(), wanted);
    restored_.reset();
    if (const bool updated = updateUpstream(); updated)
      restored_ = {wanted, timeOfUpstream().value_or(wanted)};
  }
  if (time) {
    information()->Set(Pipeline::UPDATE_TIME_STEP(), *time);
  } else {
    information()->Remove(Pipeline::UPDATE_TIME_STEP());
  }
}

bool InputSeries::updateUpstream() {
  ranks().checkIn();
  return filter_->GetInputExecutive(port_, 0)->Update(filter_->GetInputConnection(port_, 0)->GetIndex()) != 0;
}

Ranks& InputSeries::ranks() const {
  return ranksOf(information());
}

void InputSeries::askForPieceOf(const Ranks& ranks) {
  information()->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks.rank());
  information()->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks.size());
  information()->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), heldFor_[2]);
}

vtkDataObject* InputSeries::plainPieceOf(Held& held) {
  if (held.plain == nullptr) held.plain = plainGridOf(held.piece);
  return held.plain;
}

bool InputSeries::isGridAt(double time) {
  return piecesMakeOneGrid(ranks(), plainPieceOf(hold(time)));
}

vtkDataObject* InputSeries::wholeGridAt(double time) {
  Held& held = hold(time);
  if (held.grid != nullptr) return held.grid;
  vtkDataObject* piece = plainPieceOf(held);
  if (ranks().isAlone()) return held.grid = piece;
  return held.grid = distributedGridOf(ranks(), piece);
}

InputSeries::Held& InputSeries::hold(double time) {
  vtkInformation* input = information();
  const int pieces = piecesOf(input);
  const std::array asked{input->Get(Pipeline::UPDATE_PIECE_NUMBER()), pieces,
                         pieces > 1 ? input->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()) : 0};
  if (std::exchange(heldFor_, asked) != asked) forget();
  if (!timesAreFinite_)
    throw Error("One of the input's time steps is not finite. Fix the times in the file.");
  time = snapped(time);
  const auto found =
      std::find_if(held_.begin(), held_.end(), [&](const Held& held) { return held.time == time; });
  if (found != held_.end()) return *found;
  if (held_.size() == heldSteps) {
    held_.erase(std::max_element(held_.begin(), held_.end(), [&](const Held& one, const Held& other) {
      return std::abs(one.time - time) < std::abs(other.time - time);
    }));
  }
  return held_.emplace_back(Held{time, read(time)});
}

vtkSmartPointer<vtkDataObject> InputSeries::read(double time) {
  request(time);
  hasMoved_ = true;
  const bool updated = updateUpstream();
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 2, 20220000)
  if (information()->Get(vtkAlgorithm::ABORTED()) != 0) throw Aborted();
#endif

  vtkDataObject* data = vtkDataObject::GetData(information());
  const std::string when = times_.size() > 1 ? concat(" at time ", time) : "";
  if (!updated || data == nullptr) {
    throw Error("The input could not be read", when,
                ". Fix the file or the filter upstream, and Apply again.");
  }
  requireNoUpstreamError(data);
  if (!ranks().any(!isEmpty(data))) {
    throw Error("The input is empty", when, ". Check that the file or the filter upstream gives data.");
  }
  vtkSmartPointer<vtkDataObject> copy = snapshot(data);
  mendFlatAxes(copy);
  return copy;
}

}  // namespace kinema
