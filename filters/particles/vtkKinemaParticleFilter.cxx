#include "vtkKinemaParticleFilter.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/grid/grid_velocity.h"
#include "filters/mesh/mesh_defaults.h"
#include "filters/mesh/mesh_prototype.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/mesh_input.h"
#include "filters/particles/particle_run.h"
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

kinema::Bounds vtkKinemaParticleFilter::GetBoundsOf(vtkDataObject* input) {
  if (!this->IsMeshAt(this->GetStartTime()))
    return kinema::boundsOf(kinema::GridShape(kinema::gridIn(input)));
  return kinema::boundsOfMesh(this->Input().ranks(), kinema::meshBlocksOf(this->Input().ranks(), input));
}

vtkDataObject* vtkKinemaParticleFilter::SeedSourceAt(double time) {
  this->Input(1).forget();  // the port may have a new source with the same edit time
  return this->Input(1).at(time);
}

std::unique_ptr<kinema::FlowInput> vtkKinemaParticleFilter::OpenGrid(vtkDataObject* input,
                                                                     const kinema::RunSettings& settings,
                                                                     int haloWidth) {
  this->HoldMesh(nullptr);
  auto series = this->OpenSeries(input, settings);
  const kinema::GridOptions options = this->GetMeshSelection({}).options;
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
  kinema::MediumSelection selection = this->GetMediumSelection();
  this->InheritSolids(kinema::prototypeOf(ranks, blocks), selection);
  const kinema::MeshMedium medium(ranks, blocks, this->GetMeshSelection(selection));
  auto series = this->OpenSeries(blocks, medium, settings, haloWidth);
  this->ReviewInput(*series, blocks, {}, false);
  return std::make_unique<kinema::MeshInput>(std::move(series), blocks,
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
