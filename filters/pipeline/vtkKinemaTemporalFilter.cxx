#include "vtkKinemaTemporalFilter.h"

#include <cmath>

#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/pipeline/active_run.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/work_ahead.h"
#include "vtkDataObject.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"

vtkKinemaTemporalFilter::vtkKinemaTemporalFilter() = default;

vtkKinemaTemporalFilter::~vtkKinemaTemporalFilter() = default;

void vtkKinemaTemporalFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Duration: " << this->Duration << "\n";
  os << indent << "StartTime: " << this->GetStartTime() << "\n";
  os << indent << "Animate: " << this->Animate << "\n";
  os << indent << "NumberOfFrames: " << this->NumberOfFrames << "\n";
  os << indent << "TimeStep: " << this->TimeStep << "\n";
  os << indent << "Precision: " << this->Precision << "\n";
  os << indent << "CheckpointMemory: " << this->CheckpointMemory << "\n";
}

void vtkKinemaTemporalFilter::SetDuration(double duration) {
  if (std::exchange(this->Duration, duration) != duration) this->OutputModified();
}

void vtkKinemaTemporalFilter::SetAnimate(vtkTypeBool animate) {
  if (std::exchange(this->Animate, animate) != animate) this->OutputModified();
}

void vtkKinemaTemporalFilter::SetNumberOfFrames(int count) {
  if (std::exchange(this->NumberOfFrames, count) != count) this->OutputModified();
}

void vtkKinemaTemporalFilter::SetCheckpointMemory(int mebibytes) {
  if (std::exchange(this->CheckpointMemory, mebibytes) != mebibytes) this->OutputModified();
}

void vtkKinemaTemporalFilter::SetStartTime(double time) {
  if (this->StartTimeIsSet && this->StartTime == time) return;
  this->StartTime = time;
  this->StartTimeIsSet = true;
  this->Modified();
}

double vtkKinemaTemporalFilter::GetStartTime() {
  return this->StartTimeIsSet ? this->StartTime : this->Input().firstTime();
}

kinema::Schedule vtkKinemaTemporalFilter::GetSchedule() {
  return {this->GetStartTime(), this->Duration, this->NumberOfFrames, this->Animate != 0};
}

vtkDataObject* vtkKinemaTemporalFilter::InputForDefaults() {
  return this->InputAt(this->GetStartTime());
}

vtkDataObject* vtkKinemaTemporalFilter::InputAt(double time) {
  return this->Input().at(time);
}

std::string vtkKinemaTemporalFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property == "StartTime") return kinema::numberSuggestion(this->Input().firstTime());
  if (property != "Duration") return this->Superclass::Suggest(property, input);
  const double duration = input != nullptr ? this->SuggestDuration(input) : 1;
  return kinema::numberSuggestion(std::isnormal(duration) ? duration : 1);
}

int vtkKinemaTemporalFilter::RequestInformation(vtkInformation*, vtkInformationVector**,
                                                vtkInformationVector* outputs) {
  this->Input().readInformation();
  const std::vector<double> times = this->GetSchedule().publishedTimes();
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    kinema::publishTimes(outputs->GetInformationObject(port), times);
  }
  return 1;
}

int vtkKinemaTemporalFilter::RequestUpdateExtent(vtkInformation*, vtkInformationVector**,
                                                 vtkInformationVector*) {
  this->DropOutdatedState();
  this->Input().passRequest(this->Active ? std::nullopt : std::optional(this->GetStartTime()));
  return 1;
}

void vtkKinemaTemporalFilter::DropOutdatedState() {
  if (this->TakeChange() || (this->Active && !this->Active->serves(this->Duration))) this->Active.reset();
}

// Stopping the work would lose the step that it is in.
void vtkKinemaTemporalFilter::AwaitWorkAhead() {
  if (!this->Active || !this->Active->foresaw(this->GetSchedule().requestedTime(this->GetRequest()))) return;
  kinema::WorkAhead::await(this, [this] {
    this->GetContext().poll();
    if (this->CheckAbort()) throw kinema::Aborted();
  });
}

void vtkKinemaTemporalFilter::DropState() {
  this->Active.reset();
  this->Input().forget();
}

kinema::RunSettings vtkKinemaTemporalFilter::CheckRunSettings(const kinema::Schedule& schedule) const {
  kinema::checkNotNegative("TimeStep", this->TimeStep);
  const auto precision =
      kinema::checkedChoice<kinema::Precision>("Precision", this->Precision, PRECISION_DOUBLE);
  this->RequireEveryPiece();
  return {schedule.start, schedule.duration, this->TimeStep, precision};
}

void vtkKinemaTemporalFilter::FillFrame(kinema::Run& run, kinema::Frame& frame) {
  const auto passWarnings = [&] {
    for (const std::string& warning : frame.warnings) this->Warn(warning);
  };
  kinema::State state;
  try {
    state = run.writeFrame(frame);
  } catch (const kinema::Error&) {
    passWarnings();
    throw;
  }
  passWarnings();
  for (vtkDataObject* output : frame.outputs) {
    this->DescribeDevice(output, frame.deviceNote);
    kinema::setFieldCount(output, "KinemaSteps", state.steps);
    kinema::setFieldNumbers(output, "KinemaTimeStep", {state.lastStep});
  }
}

void vtkKinemaTemporalFilter::Execute(vtkInformationVector* outputs) {
  const kinema::Schedule schedule = this->GetSchedule();
  schedule.check();
  kinema::checkNotNegative("CheckpointMemory", this->CheckpointMemory);
  const kinema::RunSettings first = this->CheckRunSettings(schedule);

  this->DropOutdatedState();
  if (this->Active && &this->Active->ranks() != &this->GetRanks()) this->Active.reset();
  kinema::withHaloThatFits(first, [&](const kinema::RunSettings& settings) {
    if (settings.leastHalo > 0) this->Active.reset();
    this->WriteFrame(schedule, settings, outputs);
  });
}

void vtkKinemaTemporalFilter::RunOnce(const kinema::Schedule& schedule, vtkInformationVector* outputs) {
  kinema::withHaloThatFits(this->CheckRunSettings(schedule), [&](const kinema::RunSettings& settings) {
    const auto dropRun = [](vtkKinemaTemporalFilter* filter) { filter->Active.reset(); };
    const std::unique_ptr<vtkKinemaTemporalFilter, decltype(dropRun)> onLeaving(this, dropRun);
    this->WriteFrame(schedule, settings, outputs);
  });
}

void vtkKinemaTemporalFilter::WriteFrame(const kinema::Schedule& schedule,
                                         const kinema::RunSettings& settings, vtkInformationVector* outputs) {
  if (!this->Active) {
    const vtkSmartPointer<vtkDataObject> input = this->InputAt(schedule.start);
    auto run = this->StartRun(input, settings);
    this->Active =
        std::make_unique<kinema::ActiveRun>(this, this->GetContext(), std::move(run), schedule.duration,
                                            this->GetSpareBytes(), this->GetCeilingBytes());
  }
  this->GetContext().beginUpdate();
  this->Active->keepCheckpoints(schedule, size_t(this->CheckpointMemory) << 20U);

  kinema::Frame frame{schedule, this->Active->timeline(), schedule.requestedTime(this->GetRequest())};
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    frame.outputs.push_back(vtkDataObject::GetData(outputs, port));
  }
  this->FillFrame(*this->Active, frame);
  this->Active->lookAhead(frame);
  for (vtkDataObject* output : frame.outputs) {
    if (schedule.animate) output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), frame.time);
  }
}
