#include "vtkKinemaAlgorithm.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <optional>
#include <set>
#include <utility>

#include "core/devices/side_thread.h"
#include "core/error.h"
#include "core/heartbeat.h"
#include "core/memory_pool.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/device_array_cache.h"
#include "filters/arrays/field_data.h"
#include "filters/parallel/controller_ranks.h"
#include "filters/pipeline/work_ahead.h"
#include "vtkCallbackCommand.h"
#include "vtkDataObject.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkNew.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace {

std::atomic<int> livingAlgorithms{0};

/// The warnings of all ranks, without duplicates.
std::vector<std::string> warningsOfAll(kinema::Ranks& ranks, const std::vector<std::string>& own) {
  std::string joined;
  for (const std::string& warning : own) joined += warning + '\0';
  std::vector<std::string> all;
  for (const std::string& texts : ranks.gatherBytes(joined)) {
    std::istringstream stream(texts);
    for (std::string warning; std::getline(stream, warning, '\0');) {
      if (std::find(all.begin(), all.end(), warning) == all.end()) all.push_back(warning);
    }
  }
  return all;
}

/// Marks the output as a piece of the whole extent. Otherwise a rank whose piece is not the whole grid would
/// execute again at each update, and wait for a rank that has the whole grid and does not execute.
void markAsPieceOfRequest(vtkInformation* port) {
  if (port->Has(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT()) == 0) return;
  vtkDataObject::GetData(port)->GetInformation()->Set(
      vtkDataObject::ALL_PIECES_EXTENT(), port->Get(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT()), 6);
}

}  // namespace

struct vtkKinemaAlgorithm::Internals {
  kinema::MemoryPool::User poolUser;
  vtkInformation* request = nullptr;
  kinema::Ranks* ranks = &kinema::oneRank();
  std::vector<std::string> warnings;
  std::set<std::string> reported;
  vtkMTimeType reportedFor = 0;
  int abortedPort = 0;
  vtkMTimeType abortedFor = 0;
  std::string deviceInUse;
  std::exception_ptr earlierFailure;
};

vtkKinemaAlgorithm::vtkKinemaAlgorithm() : Internal(std::make_unique<Internals>()) {
  ++livingAlgorithms;
  // After an abort it is the executive that empties the outputs, just before this event.
  const vtkNew<vtkCallbackCommand> afterExecuting;
  afterExecuting->SetCallback([](vtkObject* caller, unsigned long, void*, void*) {
    auto* self = static_cast<vtkKinemaAlgorithm*>(caller);
    vtkInformationVector* outputs = self->GetExecutive()->GetOutputInformation();
    if (self->GetAbortOutput()) kinema::makeEmpty(vtkDataObject::GetData(outputs, 0));
  });
  this->AddObserver(vtkCommand::EndEvent, afterExecuting);
}

vtkKinemaAlgorithm::~vtkKinemaAlgorithm() {
  if (--livingAlgorithms == 0) kinema::DeviceArrayCache::clear();
}

#if VTK_VERSION_NUMBER < VTK_VERSION_CHECK(9, 2, 20220000)
void vtkKinemaAlgorithm::SetAbortOutput(bool abort) {
  for (int port = 0; port < this->GetNumberOfOutputPorts() && abort; ++port) {
    vtkDataObject* output = vtkDataObject::GetData(this->GetOutputInformation(port));
    output->ReleaseData();
    kinema::makeEmpty(output);
    this->GetOutputInformation(port)->Set(vtkDemandDrivenPipeline::DATA_NOT_GENERATED(), 1);
  }
}
#endif

// VTK's executives catch nothing, so an exception that left here would end the program.
vtkTypeBool vtkKinemaAlgorithm::ProcessRequest(vtkInformation* request, vtkInformationVector** inputs,
                                               vtkInformationVector* outputs) {
  try {
    // These passes follow an edit, and renew what work ahead may be reading.
    std::optional<kinema::WorkAhead::Pause> pause;
    if (request->Has(vtkDemandDrivenPipeline::REQUEST_INFORMATION()) != 0 ||
        request->Has(vtkDemandDrivenPipeline::REQUEST_DATA_OBJECT()) != 0)
      pause.emplace();
    return this->Superclass::ProcessRequest(request, inputs, outputs);
  } catch (const std::exception&) {
    if (request->Has(vtkDemandDrivenPipeline::REQUEST_DATA()) != 0) return 0;  // even the report failed
    this->Internal->earlierFailure = std::current_exception();
    return 1;
  }
}

int vtkKinemaAlgorithm::RequestData(vtkInformation* request, vtkInformationVector**,
                                    vtkInformationVector* outputs) {
  this->Internal->warnings.clear();
  const int port = std::max(0, request->Get(vtkExecutive::FROM_OUTPUT_PORT()));
  this->Internal->request = outputs->GetInformationObject(port);
  kinema::Ranks& ranks = *(this->Internal->ranks = &kinema::ranksOf(this->GetRequest()));
  // A filter upstream may have been aborted. Also, ParaView updates the ports one after another, and a later
  // port must not undo an abort.
  const vtkMTimeType editTime =
      vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive())->GetPipelineMTime();
  const bool followsAbort =
      std::exchange(this->Internal->abortedFor, 0) == editTime && port > this->Internal->abortedPort;
  const auto abortLaterPorts = [&] {
    this->Internal->abortedPort = port;
    this->Internal->abortedFor = std::max(editTime, this->GetMTime());  // setting AbortOutput may move it
  };
  if (ranks.any(followsAbort || this->GetAbortOutput())) {
    this->SetAbortOutput(true);
    if (followsAbort) abortLaterPorts();
    return 1;
  }
  std::optional<kinema::WorkAhead::Pause> pause;
  try {
    this->AwaitWorkAhead();
    pause.emplace();
    try {
      ranks.together([&] { this->ExecuteAndReport(outputs); });
    } catch (const kinema::Error& failure) {
      std::string message = failure.what();
      if (!this->Internal->warnings.empty()) message += " Look at this first, as it may be the cause:";
      for (const std::string& warning : this->Internal->warnings) message += " " + warning;
      this->Fail(message, outputs);
    }
    ranks.together([&] { this->RestoreInputs(); });
  } catch (const kinema::Aborted& abort) {
    kinema::WorkAhead::drop(this);
    // The executive empties the outputs, and runs us again at the next update.
    this->SetAbortOutput(true);
    abortLaterPorts();
    // The ranks may have stopped at different steps.
    if (!ranks.isAlone()) this->DropState();
    if (ranks.rank() == 0) vtkWarningMacro(<< abort.what());
  } catch (const std::exception& failure) {
    this->Fail(kinema::messageOf(failure), outputs);
  }
  this->AbortExecute = 0;  // nobody else clears it
  kinema::MemoryPool::ageAll();
  return 1;  // 0 would print a second, less useful error
}

void vtkKinemaAlgorithm::ExecuteAndReport(vtkInformationVector* outputs) {
  if (const std::exception_ptr failure = std::exchange(this->Internal->earlierFailure, nullptr)) {
    this->Modified();  // so that the next update repeats the pass that failed
    std::rethrow_exception(failure);
  }
  kinema::Ranks& ranks = this->GetRanks();
  const std::size_t sentBefore = ranks.bytesSent();
  const kinema::Heartbeat heartbeat([this] {
    if (!this->KeepGoing(this->GetProgress())) throw kinema::Aborted();
  });
  this->Execute(outputs);

  vtkDataObject* output = vtkDataObject::GetData(outputs, 0);
  std::string lines;
  for (const std::string& warning : warningsOfAll(ranks, this->Internal->warnings)) {
    lines += (lines.empty() ? "" : "\n") + warning;
    if (this->IsNews(warning)) vtkWarningMacro(<< warning);
  }
  if (!lines.empty()) kinema::setFieldText(output, "KinemaWarning", lines);
  if (ranks.isAlone()) return;
  kinema::setFieldCount(output, "KinemaBytesExchanged",
                        std::int64_t(ranks.sum(double(ranks.bytesSent() - sentBefore))));
  markAsPieceOfRequest(outputs->GetInformationObject(0));
}

// GetOutputDataObject would run the pipeline's first pass.
vtkDataObject* vtkKinemaAlgorithm::LastOutput() {
  return vtkDataObject::GetData(this->GetExecutive()->GetOutputInformation(), 0);
}

const char* vtkKinemaAlgorithm::GetDeviceInUse() {
  this->Internal->deviceInUse = kinema::fieldText(this->LastOutput(), "KinemaDevice");
  return this->Internal->deviceInUse.c_str();
}

vtkIdType vtkKinemaAlgorithm::GetStepsTaken() {
  return vtkIdType(kinema::fieldNumber(this->LastOutput(), "KinemaSteps"));
}

int vtkKinemaAlgorithm::GetMemoryInUse() {
  return int(kinema::fieldNumber(this->LastOutput(), "KinemaMemory"));
}

kinema::Ranks& vtkKinemaAlgorithm::GetRanks() const {
  return *this->Internal->ranks;
}

void vtkKinemaAlgorithm::RequireEveryPiece() const {
  const int pieces = kinema::piecesOf(this->GetRequest());
  if (pieces == this->GetRanks().size()) return;
  throw kinema::Error("The pipeline asks for one of ", pieces,
                      " pieces at a time, and this filter needs them all at once. Ask for one piece a rank; "
                      "to save memory, set MemoryLimit.");
}

vtkInformation* vtkKinemaAlgorithm::GetRequest() const {
  return this->Internal->request;
}

bool vtkKinemaAlgorithm::KeepGoing(double fraction) {
  kinema::SideThread::leaveToMainThread();
  this->UpdateProgress(fraction);
  return !this->CheckAbort();
}

void vtkKinemaAlgorithm::Warn(const std::string& message) {
  std::vector<std::string>& warnings = this->Internal->warnings;
  if (!message.empty() && std::count(warnings.begin(), warnings.end(), message) == 0)
    warnings.push_back(message);
}

void vtkKinemaAlgorithm::WarnOnceOf(const std::string& cause, const std::string& message) {
  if (message.empty()) return;
  this->Warn(message);
  if (!this->IsNews(cause)) this->IsNews(message);  // which marks it as printed
}

// Whether to print a message: once for each edit of the pipeline, and on rank 0 only. An empty output
// satisfies no request, so the pipeline asks again and again with nothing changed.
bool vtkKinemaAlgorithm::IsNews(const std::string& message) {
  auto* pipeline = vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive());
  if (pipeline->GetPipelineMTime() != this->Internal->reportedFor) this->Internal->reported.clear();
  this->Internal->reportedFor = pipeline->GetPipelineMTime();
  return this->Internal->reported.insert(message).second && this->GetRanks().rank() == 0;
}

void vtkKinemaAlgorithm::Fail(const std::string& message, vtkInformationVector* outputs) {
  this->DropState();
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    vtkDataObject* output = vtkDataObject::GetData(outputs, port);
    kinema::makeEmpty(output);
    kinema::setFieldText(output, "KinemaError", message);
  }
  if (this->IsNews(message)) vtkErrorMacro(<< message);
}
