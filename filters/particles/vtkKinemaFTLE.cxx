#include "vtkKinemaFTLE.h"

#include "filters/particles/lyapunov_run.h"
#include "filters/particles/seed_lattice.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkStreamingDemandDrivenPipeline.h"

vtkStandardNewMacro(vtkKinemaFTLE);

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkKinemaFTLE::vtkKinemaFTLE() : Steps(std::make_unique<kinema::StepStore>()) {}

vtkKinemaFTLE::~vtkKinemaFTLE() = default;

void vtkKinemaFTLE::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Refinement: " << this->Refinement << "\n";
}

int vtkKinemaFTLE::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkDataObject");
  return 1;
}

// Half of an unsteady input's time range, so that runs that start in the first half stay within the data.
double vtkKinemaFTLE::SuggestDuration(vtkDataObject* input) {
  const std::vector<double>& times =
      this->Input().times().empty() ? this->GetTimesOfMedium(this->GetStartTime()) : this->Input().times();
  return times.size() > 1 ? (times.back() - times.front()) / 2 : this->Superclass::SuggestDuration(input);
}

// Only its data can tell whether a structured grid or a composite is one grid.
int vtkKinemaFTLE::RequestDataObject(vtkInformation*, vtkInformationVector** inputs,
                                     vtkInformationVector* outputs) {
  const auto model = [&] { return vtkDataObject::GetData(inputs[this->HasSeedSource() ? 1 : 0]); };
  const auto modelIs = [&](const char* type) { return model() != nullptr && model()->IsA(type) != 0; };
  bool isMesh = this->HasSeedSource() || this->GetVelocityFrame() == VELOCITY_FRAME_GRID;
  if (!isMesh && (modelIs("vtkStructuredGrid") || modelIs("vtkCompositeDataSet"))) {
    this->Input().refresh();
    this->TryReading(
        [&] { isMesh = this->IsMeshAt(this->Input().askedTime().value_or(this->Input().firstTime())); });
  } else {
    isMesh = isMesh || modelIs("vtkPointSet");
  }
  this->IsOnLattice = !isMesh || model() == nullptr;
  const vtkNew<vtkImageData> image;
  vtkDataObject* wanted = this->IsOnLattice ? image.Get() : model();
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (output == nullptr || std::string_view(output->GetClassName()) != wanted->GetClassName())
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(),
                                          vtk::TakeSmartPointer(wanted->NewInstance()));
  return 1;
}

// A composite or a rectilinear grid does not announce its geometry, so a lattice's is taken from the data.
int vtkKinemaFTLE::RequestInformation(vtkInformation*, vtkInformationVector** inputs,
                                      vtkInformationVector* outputs) {
  vtkInformation* output = outputs->GetInformationObject(0);
  if (!this->IsOnLattice) {
    this->PublishInputTimes(output);
    vtkInformation* model = inputs[this->HasSeedSource() ? 1 : 0]->GetInformationObject(0);
    output->CopyEntry(model, Pipeline::WHOLE_EXTENT());
    for (auto* key : {vtkDataObject::ORIGIN(), vtkDataObject::SPACING(), vtkDataObject::DIRECTION()})
      output->CopyEntry(model, key);
    return 1;
  }
  const vtkNew<vtkImageData> image;
  const auto refine = [&](vtkDataObject* input) {
    vtkDataSet* grid = kinema::gridIn(input);
    kinema::refineGrid(grid, kinema::GridShape(grid), this->Refinement, image);
  };
  if (!this->PublishInputTimes(output, refine)) image->Initialize();
  kinema::publishGeometry(output, image);
  return 1;
}

int vtkKinemaFTLE::RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) {
  this->PassRequests();
  return 1;
}

std::unique_ptr<kinema::Run> vtkKinemaFTLE::StartRun(vtkDataObject* input,
                                                     const kinema::RunSettings& settings) {
  const bool isOnLattice = !this->HasSeedSource() && !this->IsMeshAt(settings.startTime);
  vtkSmartPointer<vtkDataObject> shown = input;
  try {
    if (this->HasSeedSource()) shown = this->SeedSourceAt(settings.startTime);
  } catch (const kinema::Error& error) {
    throw kinema::Error("SeedSource: ", error.what());
  }
  kinema::ParticleRequest request = this->MakeRequest(input, settings, false, !isOnLattice);
  request.flow->series().keepStepsIn(*this->Steps, [this] { return this->GetSpareBytes() / 2; });
  if (!isOnLattice) {
    if (this->Refinement != 1) {
      this->Warn(
          "Refinement has no effect on a mesh, or with a SeedSource. For a finer picture, give a SeedSource "
          "with more points, such as a Plane.");
    }
    return kinema::startPointLyapunovRun(std::move(request), shown);
  }
  const vtkNew<vtkImageData> lattice;
  vtkDataSet* grid = kinema::gridIn(input);
  kinema::refineGrid(grid, kinema::GridShape(grid), this->Refinement, lattice);
  return kinema::startLatticeLyapunovRun(std::move(request), lattice,
                                         this->GetRequest()->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()));
}

void vtkKinemaFTLE::Execute(vtkInformationVector* outputs) {
  if (this->TakeChange()) this->Steps->clear();
  kinema::checkLyapunovSchedule({this->GetRequestedInputTime(), this->GetDuration(), 1, false});
  this->RunAtRequestedTime(this->GetDuration(), outputs);
}

void vtkKinemaFTLE::DropState() {
  this->Superclass::DropState();
  this->Steps->clear();
}
