#include "vtkKinemaParticleFilter.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/grid/fill_review.h"
#include "filters/grid/grid_velocity.h"
#include "filters/grid/unit_review.h"
#include "filters/mesh/mesh_defaults.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/mesh_input.h"
#include "filters/particles/particle_run.h"
#include "filters/pipeline/pipeline_walk.h"
#include "particles/particle_steps.h"
#include "vtkDataSet.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"

using kinema::Error;

vtkKinemaParticleFilter::vtkKinemaParticleFilter() {
  this->SetNumberOfInputPorts(2);
}

void vtkKinemaParticleFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Integrator: " << this->Integrator << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
  os << indent << "VelocityFrame: " << this->VelocityFrame << "\n";
  for (const std::string& name : this->Walls) os << indent << "Wall: " << name << "\n";
  for (const std::string& name : this->Openings) os << indent << "Opening: " << name << "\n";
}

void vtkKinemaParticleFilter::AddWall(const char* patch) {
  if (!kinema::textOf(patch).empty()) this->Walls.emplace_back(patch);
  this->Modified();
}

void vtkKinemaParticleFilter::ClearWalls() {
  this->Walls.clear();
  this->Modified();
}

void vtkKinemaParticleFilter::AddOpening(const char* patch) {
  if (!kinema::textOf(patch).empty()) this->Openings.emplace_back(patch);
  this->Modified();
}

void vtkKinemaParticleFilter::ClearOpenings() {
  this->Openings.clear();
  this->Modified();
}

int vtkKinemaParticleFilter::FillInputPortInformation(int port, vtkInformation* info) {
  if (port > 0) info->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return this->Superclass::FillInputPortInformation(port, info);
}

void vtkKinemaParticleFilter::PassOptionalRequests() {
  // If the rest fails, no input is left with another's extent.
  for (int port = 0; port < this->GetNumberOfInputPorts(); ++port) {
    if (this->GetNumberOfInputConnections(port) > 0) this->Input(port).askForWholeExtent();
  }
  for (int port = 1; port < this->GetNumberOfInputPorts(); ++port) {
    if (this->GetNumberOfInputConnections(port) == 0) continue;
    this->Input(port).readInformation();
    this->Input(port).passRequest();
  }
}

void vtkKinemaParticleFilter::PassRequests() {
  this->PassOptionalRequests();
  this->Input().passRequest();
}

int vtkKinemaParticleFilter::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                                 vtkInformationVector* outputs) {
  this->PassOptionalRequests();
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

void vtkKinemaParticleFilter::DropState() {
  this->Superclass::DropState();
  this->Mesh.reset();
}

bool vtkKinemaParticleFilter::IsMeshAt(double time) {
  return this->VelocityFrame == VELOCITY_FRAME_GRID || !this->Input().isGridAt(time);
}

vtkDataObject* vtkKinemaParticleFilter::InputAt(double time) {
  return this->IsMeshAt(time) ? this->Input().at(time) : this->Superclass::InputAt(time);
}

kinema::Bounds vtkKinemaParticleFilter::GetBoundsOf(vtkDataObject* input) {
  if (!this->IsMeshAt(this->GetStartTime()))
    return kinema::boundsOf(kinema::GridShape(kinema::gridIn(input)));
  return kinema::boundsOfMesh(this->Input().ranks(), kinema::meshBlocksOf(this->Input().ranks(), input));
}

vtkDataObject* vtkKinemaParticleFilter::SeedSourceAt(double time) {
  this->Input(1).forget();  // the port may have a new source with the same edit time
  return this->Input(1).at(time);
}

kinema::MeshSelection vtkKinemaParticleFilter::GetMeshSelection() const {
  return {this->GetVelocitySelection(), this->GetSelection(MASK),
          kinema::checkedChoice<bool>("VelocityFrame", this->VelocityFrame, VELOCITY_FRAME_GRID),
          this->GetGridOptions()};
}

std::string vtkKinemaParticleFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "Velocity" || input == nullptr || !this->IsMeshAt(this->GetStartTime()))
    return this->Superclass::Suggest(property, input);
  kinema::Ranks& ranks = this->Input().ranks();
  const kinema::ArraySelection found = kinema::defaultMeshVelocity(ranks, kinema::meshBlocksOf(ranks, input));
  return kinema::concat(found.association, " ", found.isSet() ? found.name : "None");
}

double vtkKinemaParticleFilter::SuggestDuration(vtkDataObject* input) {
  if (this->Input().times().size() > 1 || !this->IsMeshAt(this->GetStartTime()))
    return this->Superclass::SuggestDuration(input);
  kinema::Ranks& ranks = this->Input().ranks();
  const kinema::MeshBlocks blocks = kinema::meshBlocksOf(ranks, input);
  return kinema::roundedEstimate(
      kinema::crossingTime(ranks, blocks, {ranks, blocks, this->GetMeshSelection()}));
}

std::unique_ptr<kinema::FlowInput> vtkKinemaParticleFilter::OpenGrid(vtkDataObject* input,
                                                                     const kinema::RunSettings& settings,
                                                                     int haloWidth) {
  this->Mesh.reset();
  auto series = this->OpenSeries(input, settings);
  const kinema::GridOptions options = this->GetMeshSelection().options;
  const bool onCells =
      kinema::findGridVelocity(kinema::gridIn(input), series->shape(), this->GetVelocitySelection())
          .isOnCells();
  kinema::GridLayout layout(series->shape(), onCells, options);
  this->ReviewInput(*series, input, {}, false);
  return std::make_unique<kinema::GridInput>(std::move(series), std::move(layout), haloWidth,
                                             options.isLongitudeLatitude,
                                             kinema::BoundaryNames{this->Walls, this->Openings});
}

std::unique_ptr<kinema::FlowInput> vtkKinemaParticleFilter::OpenMesh(vtkDataObject* input,
                                                                     const kinema::RunSettings& settings,
                                                                     int haloWidth) {
  kinema::Ranks& ranks = this->Input().ranks();
  const kinema::MeshBlocks blocks = kinema::meshBlocksOf(ranks, input);
  const kinema::MeshMedium medium(ranks, blocks, this->GetMeshSelection());
  const kinema::GridOptions& options = medium.selection().options;
  auto series = std::make_unique<kinema::MeshSeries>(this->Input(), blocks, medium,
                                                     kinema::meshOptionsOf(options, haloWidth), settings,
                                                     this->GetBeyondDataChoice());
  this->Mesh = series->mesh();

  const std::vector<kinema::SubsampledComponent> columns = medium.subsample();
  this->WarnAtEveryFrame(*series, {medium.warning()});
  // The first rank that has cells speaks for all.
  if (ranks.smallest(columns.empty() ? ranks.size() : ranks.rank()) == ranks.rank()) {
    this->WarnAtEveryFrame(*series, kinema::reviewFillValues(columns, false));
    this->WarnAtEveryFrame(
        *series, kinema::reviewMeshUnits(blocks, this->Mesh->survey(), options, columns,
                                         {{}, series->usualTimeStep(), !kinema::rescalesTime(this)}));
  }
  return std::make_unique<kinema::MeshInput>(std::move(series), blocks, medium.isOnCells(),
                                             kinema::BoundaryNames{this->Walls, this->Openings});
}

kinema::ParticleRequest vtkKinemaParticleFilter::MakeRequest(vtkDataObject* input,
                                                             const kinema::RunSettings& settings,
                                                             bool seedsAreDouble, bool seedsAreImplicit) {
  kinema::ParticleMethod method;
  method.integrator =
      kinema::checkedChoice<kinema::ParticleIntegrator>("Integrator", this->Integrator, INTEGRATOR_RK2);
  if (this->Integrator == INTEGRATOR_RK45 && !(this->Tolerance >= 1e-15 && this->Tolerance <= 1)) {
    throw Error("Tolerance is ", this->Tolerance, ". Set it between 1e-15 and 1.");
  }
  if (std::abs(settings.duration) > kinema::largestTraced) {
    throw Error("Duration is ", settings.duration, ", and ", kinema::largestTraced,
                " is the longest. Shorten it, or use a larger unit of time.");
  }
  method.tolerance = this->Tolerance;
  method.timeStep = settings.timeStep;
  method.duration = settings.duration;

  const int haloWidth = std::max(settings.leastHalo, kinema::usualParticleHalo(method.integrator));
  std::unique_ptr<kinema::FlowInput> flow = this->IsMeshAt(settings.startTime)
                                                ? this->OpenMesh(input, settings, haloWidth)
                                                : this->OpenGrid(input, settings, haloWidth);
  const bool usesDouble = settings.usesDouble(seedsAreDouble || flow->needsDouble(seedsAreImplicit));
  return {std::move(flow), method, usesDouble,
          [this](const auto& needOn) -> kinema::Context& { return this->StartOnDevice(needOn); },
          [this] { return this->GetSpareBytes(); }};
}
