#include "vtkKinemaAlgorithm.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <utility>

#include "bridge/field_data.h"
#include "bridge/twins.h"
#include "runtime/error.h"
#include "runtime/heartbeat.h"
#include "runtime/memory_pool.h"
#include "vtkCallbackCommand.h"
#include "vtkDataObject.h"
#include "vtkDoubleArray.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkRectilinearGrid.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace {

std::atomic<int> livingAlgorithms{0};

void makeEmpty(vtkDataObject* output) {
  output->Initialize();
  // VTK's own filters crash on a rectilinear grid that has no coordinate arrays.
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(output)) {
    grid->SetXCoordinates(vtkNew<vtkDoubleArray>());
    grid->SetYCoordinates(vtkNew<vtkDoubleArray>());
    grid->SetZCoordinates(vtkNew<vtkDoubleArray>());
  }
}

void refuseSeveralRanks(vtkInformation* request) {
  const int pieces = request->Get(vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_PIECES());
  if (pieces > 1) {
    throw kinema::Error("The data is split over ", pieces,
                        " ranks, and Kinema runs on one. Start the server without mpirun.");
  }
}

}  // namespace

struct vtkKinemaAlgorithm::Internals {
  kinema::MemoryPool::User poolUser;
  vtkInformation* request = nullptr;
  std::string warnings;
  std::set<std::string> reported;
  vtkMTimeType reportedFor = 0;
  int abortedPort = 0;
  vtkMTimeType abortedFor = 0;
};

vtkKinemaAlgorithm::vtkKinemaAlgorithm() : Internal(std::make_unique<Internals>()) {
  ++livingAlgorithms;
  // After an abort it is the executive that empties the outputs, just before this event.
  const vtkNew<vtkCallbackCommand> afterExecuting;
  afterExecuting->SetCallback([](vtkObject* caller, unsigned long, void*, void*) {
    auto* self = static_cast<vtkAlgorithm*>(caller);
    vtkInformationVector* outputs = self->GetExecutive()->GetOutputInformation();
    if (self->GetAbortOutput()) makeEmpty(vtkDataObject::GetData(outputs, 0));
  });
  this->AddObserver(vtkCommand::EndEvent, afterExecuting);
}

vtkKinemaAlgorithm::~vtkKinemaAlgorithm() {
  if (--livingAlgorithms == 0) kinema::dropTwins();
}

int vtkKinemaAlgorithm::RequestData(vtkInformation* request, vtkInformationVector**,
                                    vtkInformationVector* outputs) {
  if (this->GetAbortOutput()) return 1;  // a filter upstream was aborted
  this->Internal->warnings.clear();
  const int port = std::max(0, request->Get(vtkExecutive::FROM_OUTPUT_PORT()));
  this->Internal->request = outputs->GetInformationObject(port);
  // ParaView updates the ports one after another, and a later one must not undo an abort.
  const vtkMTimeType editTime =
      vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive())->GetPipelineMTime();
  if (std::exchange(this->Internal->abortedFor, 0) == editTime && port > this->Internal->abortedPort) {
    this->SetAbortOutput(true);
    return 1;
  }
  try {
    refuseSeveralRanks(this->GetRequest());
    const kinema::Heartbeat heartbeat([this] {
      if (!this->KeepGoing(this->GetProgress())) throw kinema::Aborted();
    });
    this->Execute(outputs);
    if (!this->Internal->warnings.empty()) {
      kinema::setFieldText(vtkDataObject::GetData(outputs, 0), "KinemaWarning", this->Internal->warnings);
    }
  } catch (const kinema::Aborted& abort) {
    // The executive empties the outputs, and runs us again at the next update.
    this->SetAbortOutput(true);
    this->Internal->abortedPort = port;
    this->Internal->abortedFor = editTime;
    vtkWarningMacro(<< abort.what());
  } catch (const std::bad_alloc&) {
    this->Fail("Ran out of host memory. Free some memory or use a smaller input.", outputs);
  } catch (const std::exception& failure) {
    this->Fail(failure.what(), outputs);
  }
  this->AbortExecute = 0;  // nobody else clears it
  kinema::MemoryPool::ageAll();
  return 1;  // 0 would print a second, less useful error
}

vtkInformation* vtkKinemaAlgorithm::GetRequest() const {
  return this->Internal->request;
}

bool vtkKinemaAlgorithm::KeepGoing(double fraction) {
  this->UpdateProgress(fraction);
  return !this->CheckAbort();
}

void vtkKinemaAlgorithm::Warn(const std::string& message) {
  std::string& warnings = this->Internal->warnings;
  warnings += (warnings.empty() ? "" : "\n") + message;
  if (this->IsNews(message)) vtkWarningMacro(<< message);
}

// An empty output satisfies no request, so the pipeline asks again and again with nothing changed.
bool vtkKinemaAlgorithm::IsNews(const std::string& message) {
  auto* pipeline = vtkDemandDrivenPipeline::SafeDownCast(this->GetExecutive());
  if (pipeline->GetPipelineMTime() != this->Internal->reportedFor) this->Internal->reported.clear();
  this->Internal->reportedFor = pipeline->GetPipelineMTime();
  return this->Internal->reported.insert(message).second;
}

void vtkKinemaAlgorithm::Fail(const std::string& message, vtkInformationVector* outputs) {
  this->DropState();
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    vtkDataObject* output = vtkDataObject::GetData(outputs, port);
    makeEmpty(output);
    kinema::setFieldText(output, "KinemaError", message);
  }
  if (this->IsNews(message)) vtkErrorMacro(<< message);
}
