#include "vtkKinemaFilter.h"

#include <array>
#include <map>
#include <optional>

#include "core/context.h"
#include "core/devices/device_choice.h"
#include "filters/arrays/array_selection.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/device_array_cache.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/parallel/controller_ranks.h"
#include "filters/pipeline/input_series.h"
#include "filters/pipeline/step_store.h"
#include "filters/pipeline/work_ahead.h"
#include "vtkAlgorithmOutput.h"
#include "vtkDemandDrivenPipeline.h"
#include "vtkInformation.h"

struct vtkKinemaFilter::Internals {
  explicit Internals(vtkAlgorithm* filter) : inputs{{{filter, 0}, {filter, 1}, {filter, 2}, {filter, 3}}} {}

  std::map<int, kinema::ArraySelection> arrays;
  std::array<kinema::InputSeries, 4> inputs;
  bool settingChanged = true;
  vtkMTimeType upstreamTime = 0;
  kinema::DeviceChoice choice;
  std::optional<kinema::Context> context;
  std::string suggestion;
};

vtkKinemaFilter::vtkKinemaFilter() : Internal(std::make_unique<Internals>(this)) {}

vtkKinemaFilter::~vtkKinemaFilter() = default;

void vtkKinemaFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Device: " << this->Device << "\n";
  os << indent << "MemoryLimit: " << this->MemoryLimit << "\n";
}

// Accepts any data: a composite so that the pipeline does not execute the filter once for each block, and
// unsupported types so that our own error can say what to do.
int vtkKinemaFilter::FillInputPortInformation(int, vtkInformation* info) {
  info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

void vtkKinemaFilter::DeclareArray(int index, bool isAutomatic) {
  this->Internal->arrays[index].name = isAutomatic ? kinema::ArraySelection::automatic : "";
}

void vtkKinemaFilter::DeclareVelocity() {
  for (const int index : {VELOCITY, VELOCITY_X, VELOCITY_Y, VELOCITY_Z})
    this->DeclareArray(index, index == VELOCITY);
}

void vtkKinemaFilter::SetInputArrayToProcess(int index, int, int, int association, const char* name) {
  // Every filter takes the indices of vtkKinemaFilter::Arrays, whether or not it reads them.
  if (this->Internal->arrays.count(index) == 0 && (index < 0 || index > MASS)) {
    vtkErrorMacro("No array has the index " << index << ". Use one of vtkKinemaFilter::Arrays.");
    return;
  }
  kinema::ArraySelection& selection = this->Internal->arrays[index];
  const std::string text = kinema::textOf(name);
  if (selection.name == text && selection.association == association && selection.attribute < 0) return;
  selection = {text, association};
  this->Modified();
}

void vtkKinemaFilter::SetInputArrayToProcess(int index, int port, int connection, int association,
                                             int attribute) {
  this->SetInputArrayToProcess(index, port, connection, association, "(active attribute)");
  if (this->Internal->arrays.count(index) > 0) this->Internal->arrays[index].attribute = attribute;
}

const kinema::ArraySelection& vtkKinemaFilter::GetSelection(int index) const {
  static const kinema::ArraySelection unset;
  const auto found = this->Internal->arrays.find(index);
  return found != this->Internal->arrays.end() ? found->second : unset;
}

kinema::VectorSelection vtkKinemaFilter::GetVelocitySelection() const {
  return {this->GetSelection(VELOCITY),
          {this->GetSelection(VELOCITY_X), this->GetSelection(VELOCITY_Y), this->GetSelection(VELOCITY_Z)}};
}

const char* vtkKinemaFilter::SuggestDefault(const char* property) {
  const std::string name = kinema::textOf(property);
  const kinema::WorkAhead::Pause pause;
  try {
    kinema::Ranks& ranks = kinema::serverRanks();
    ranks.together([&] {
      const bool connected = this->GetNumberOfInputConnections(0) > 0;
      if (connected) {
        this->Input().refresh();
        this->Input().askForPieceOf(ranks);
      }
      this->Internal->suggestion = this->Suggest(name, connected ? this->InputForDefaults() : nullptr);
    });
  } catch (const std::exception&) {
    // Apply will meet the same fault, and report it.
    this->Internal->suggestion = this->Suggest(name, nullptr);
  }
  try {
    if (this->Input().hasMovedUpstream())
      kinema::serverRanks().together([&] { this->Input().restore(this->Input().askedTime()); });
  } catch (const std::exception&) {  // as above
  }
  return this->Internal->suggestion.c_str();
}

std::string vtkKinemaFilter::Suggest(const std::string&, vtkDataObject*) {
  return "";
}

kinema::InputSeries& vtkKinemaFilter::Input(int port) {
  return this->Internal->inputs.at(port);
}

void vtkKinemaFilter::RestoreInputs() {
  for (int port = this->GetNumberOfInputPorts() - 1; port >= 0; --port) {
    if (this->GetNumberOfInputConnections(port) > 0) this->Input(port).restore(this->Input(port).askedTime());
  }
}

// VTK does not run a filter whose input has failed. If that happened on one rank, the other ranks would wait
// for it for ever; so the inputs are updated here, just before VTK would, and fail on all ranks or none.
int vtkKinemaFilter::ModifyRequest(vtkInformation* request, int when) {
  if (when != vtkExecutive::BeforeForward || request->Has(vtkDemandDrivenPipeline::REQUEST_DATA()) == 0)
    return 1;
  kinema::Ranks& ranks = kinema::ranksOf(
      this->GetOutputInformation(std::max(0, request->Get(vtkExecutive::FROM_OUTPUT_PORT()))));
  for (int port = 0; port < this->GetNumberOfInputPorts() && !ranks.isAlone(); ++port) {
    if (this->GetNumberOfInputConnections(port) == 0) continue;
    auto* upstream = vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive(port, 0));
    if (ranks.any(upstream->UpdateData(this->GetInputConnection(port, 0)->GetIndex()) == 0)) return 0;
  }
  return 1;
}

void vtkKinemaFilter::Modified() {
  if (this->Internal) this->Internal->settingChanged = true;
  this->OutputModified();
}

void vtkKinemaFilter::OutputModified() {
  kinema::WorkAhead::drop(this);
  this->Superclass::Modified();
}

// Does not call Modified, so the steps taken before an abort are kept. It may be called from another thread.
void vtkKinemaFilter::SetAbortExecute(vtkTypeBool abort) {
  this->AbortExecute = abort;
  if (abort != 0) kinema::WorkAhead::drop(this);
}

// AbortOutput, which the executive clears at the next update, does not count as a changed setting either.
void vtkKinemaFilter::SetAbortOutput(bool abort) {
  const bool settingChanged = this->Internal->settingChanged;
  this->Superclass::SetAbortOutput(abort);
  this->Internal->settingChanged = settingChanged;
}

bool vtkKinemaFilter::TakeChange() {
  // A pipeline's MTime moves when something upstream is edited, but not when it gives a new time step.
  vtkMTimeType upstreamTime = 0;
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
    if (this->GetNumberOfInputConnections(port) == 0) continue;
    auto* upstream = vtkDemandDrivenPipeline::SafeDownCast(this->GetInputExecutive(port, 0));
    upstreamTime = std::max(upstreamTime, upstream->GetPipelineMTime());
  }
  const bool upstreamChanged = std::exchange(this->Internal->upstreamTime, upstreamTime) != upstreamTime;
  return std::exchange(this->Internal->settingChanged, false) || upstreamChanged;
}

kinema::Context& vtkKinemaFilter::StartOnDevice(
    const std::function<kinema::MemoryNeed(const kinema::Device&)>& needOn) {
  const auto request = kinema::checkedChoice<kinema::DeviceRequest>("Device", this->Device, DEVICE_CUDA);
  kinema::checkNotNegative("MemoryLimit", this->MemoryLimit);
  const auto dropCaches = [] {
    kinema::DeviceArrayCache::clear();
    kinema::StepStore::clearAll();
  };
  this->Internal->choice =
      kinema::chooseDevice(request, size_t(this->MemoryLimit) << 20U, needOn, dropCaches, this->GetRanks());
  return this->Internal->context.emplace(
      *this->Internal->choice.device, [this](double fraction) { return this->KeepGoing(fraction); },
      this->GetRanks(), this->Internal->choice.streaming);
}

kinema::Context& vtkKinemaFilter::GetContext() {
  return this->Internal->context.value();
}

size_t vtkKinemaFilter::GetSpareBytes() const {
  return this->Internal->choice.spareBytes;
}

size_t vtkKinemaFilter::GetCeilingBytes() const {
  return this->Internal->choice.ceilingBytes;
}

void vtkKinemaFilter::DescribeDevice(vtkDataObject* output, const std::string& note) const {
  kinema::setFieldDevice(output, *this->Internal->choice.device, this->Internal->choice.description + note);
}
