#include "vtkKinemaParticleAdvection.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/mesh_input.h"
#include "filters/pipeline/pipeline_walk.h"
#include "filters/tracking/physics_settings.h"
#include "filters/tracking/surface_facets.h"
#include "filters/tracking/wind_input.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaParticleAdvection);

using kinema::checkedVector;
using kinema::Error;

namespace {

constexpr int windPort = 2;
constexpr int surfacesPort = 3;

/// Null on a mesh.
const kinema::GridShape* shapeOf(const kinema::ParticleRequest& request) {
  const auto* grid = dynamic_cast<const kinema::GridInput*>(request.flow.get());
  return grid != nullptr ? &grid->series().shape() : nullptr;
}

}  // namespace

vtkKinemaParticleAdvection::vtkKinemaParticleAdvection() : vtkKinemaSeededFilter(10000) {
  this->SetNumberOfInputPorts(4);
  this->SetNumberOfOutputPorts(3);
  this->DeclareArray(DIFFUSIVITY_ARRAY);
  for (int index = DIAMETER_ARRAY; index <= WIND_VELOCITY_Y; ++index) this->DeclareArray(index);
}

void vtkKinemaParticleAdvection::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Interpolation: " << this->Interpolation << "\n";
  os << indent << "Diffusivity: " << this->Diffusivity << "\n";
  os << indent << "InjectionInterval: " << this->InjectionInterval << "\n";
  os << indent << "TrailLength: " << this->TrailLength << "\n";
  const auto print = [&](const char* name, const double* v) {
    os << indent << name << ": " << v[0] << " " << v[1] << " " << v[2] << "\n";
  };
  os << indent << "WallBehavior: " << this->WallBehavior << "\n";
  os << indent << "Restitution: " << this->Restitution << "\n";
  os << indent << "Diameter: " << this->Diameter << "\n";
  os << indent << "ParticleDensity: " << this->ParticleDensity << "\n";
  os << indent << "FluidDensity: " << this->FluidDensity << "\n";
  os << indent << "FluidViscosity: " << this->FluidViscosity << "\n";
  os << indent << "Windage: " << this->Windage << "\n";
  os << indent << "InjectionDuration: " << this->InjectionDuration << "\n";
  os << indent << "MaximumAge: " << this->MaximumAge << "\n";
  os << indent << "HalfLife: " << this->HalfLife << "\n";
  print("Gravity", this->Gravity);
  print("DriftVelocity", this->DriftVelocity);
  print("Anisotropy", this->Anisotropy);
  for (const std::string& name : this->IntegratedArrays) os << indent << "IntegratedArray: " << name << "\n";
}

void vtkKinemaParticleAdvection::AddIntegratedArray(const char* name) {
  if (name != nullptr && kinema::ArraySelection{name}.isSet()) this->IntegratedArrays.emplace_back(name);
  this->Modified();
}

void vtkKinemaParticleAdvection::ClearIntegratedArrays() {
  this->IntegratedArrays.clear();
  this->Modified();
}

void vtkKinemaParticleAdvection::SetTrailLength(int frames) {
  if (this->TrailLength == frames) return;
  this->OutputModified();  // first, to stop work ahead that reads the length
  this->TrailLength = frames;
}

void vtkKinemaParticleAdvection::PoseWalls(kinema::ParticleRequest& request) const {
  kinema::PhysicsProblem& physics = request.physics;
  physics.walls =
      kinema::checkedChoice<kinema::WallBehavior>("WallBehavior", this->WallBehavior, WALL_BEHAVIOR_SLIDE);
  if (!(this->Restitution >= 0 && this->Restitution <= 1))
    throw Error("Restitution is ", this->Restitution, ". Set it between 0 and 1.");
  physics.restitution = this->Restitution;
  if (const kinema::GridShape* shape = shapeOf(request);
      shape != nullptr && physics.slips() && physics.walls != kinema::WallBehavior::Stop)
    shape->requireRightAngles("sliding or rebounding at a wall");
}

void vtkKinemaParticleAdvection::PoseDispersion(kinema::ParticleRequest& request,
                                                kinema::TrackingRequest& tracking) const {
  kinema::checkNotNegative("Diffusivity", this->Diffusivity);
  for (const double factor : this->Anisotropy) kinema::checkNotNegative("Anisotropy", factor);
  request.method.diffusivity = this->Diffusivity;
  request.method.anisotropy = checkedVector("Anisotropy", this->Anisotropy);
  const kinema::ArraySelection& array = this->GetSelection(DIFFUSIVITY_ARRAY);
  if (this->Diffusivity == 0 && array.isSet()) {
    request.flow->series().addWarnings(
        {"DiffusivityArray is a factor on Diffusivity, which is 0, so there is no random walk. Set "
         "Diffusivity to 1 to use the array's own values."});
  }
  if (this->Diffusivity == 0) return;
  tracking.diffusivity = array;
  const kinema::GridShape* shape = shapeOf(request);
  if (const auto* mesh = dynamic_cast<const kinema::MeshInput*>(request.flow.get()); mesh != nullptr) {
    // Solvers save a flat problem as one layer of cells, whose front and back are no walls.
    if (const int axis = mesh->axisOfOneLayer(); axis >= 0) request.method.anisotropy[axis] = 0;
    return;
  }
  shape->requireRightAngles("the random walk");
  for (const kinema::GridShape::IndexAxis& axis : shape->axes) {
    if (axis.points > 1)
      kinema::anisotropyAlong(axis, {this->Anisotropy[0], this->Anisotropy[1], this->Anisotropy[2]});
  }
}

void vtkKinemaParticleAdvection::PoseIntegrals(kinema::ParticleRequest& request,
                                               kinema::TrackingRequest& tracking) {
  if (this->IntegratedArrays.empty()) return;
  const vtkSmartPointer<vtkDataSet> all = request.flow->arrays();
  std::vector<kinema::FoundArray> found;
  for (const std::string& name : this->IntegratedArrays) {
    tracking.integrands.push_back({{name}, "IntegratedArrays"});
    found.push_back(tracking.integrands.back().findIn(all));
  }
  // The arrays' gaps must be where the flow's solids are. And a filter upstream may have added the mask.
  kinema::MediumSeries& flow = request.flow->series();
  const auto isMask = [](const kinema::FoundArray& array) { return array.name() == kinema::validMaskName; };
  const bool needsInput =
      &flow.mediumInput() == &this->Input() || std::any_of(found.begin(), found.end(), isMask);
  kinema::InputSeries& origin = needsInput ? this->Input() : this->OriginOf(found);
  tracking.integrandOrigin = &origin;
  flow.alsoReads(origin);
  for (const kinema::FoundArray& array : found) {
    if (!isMask(array))
      flow.addWarnings({this->ReviewOrigin("The array '" + array.name() + "'", {array}, origin)});
  }
}

void vtkKinemaParticleAdvection::PoseWind(const kinema::RunSettings& settings,
                                          kinema::ParticleRequest& request,
                                          kinema::TrackingRequest& tracking) {
  kinema::checkNotNegative("Windage", this->Windage);
  const bool hasSource = this->GetNumberOfInputConnections(windPort) > 0;
  kinema::MeshSelection selection = this->GetMeshSelection({});
  selection.hasVelocity = true;
  selection.velocity = {this->GetSelection(WIND_VELOCITY),
                        {this->GetSelection(WIND_VELOCITY_X), this->GetSelection(WIND_VELOCITY_Y)}};
  const bool isNamed = selection.velocity.isSeparate() || selection.velocity.whole.isSet();
  kinema::MediumSeries& flow = request.flow->series();
  if (this->Windage == 0) {
    if (hasSource || isNamed)
      flow.addWarnings(
          {"The wind has no effect, since Windage is 0. Set it to the share to add, such as 0.03 for oil."});
    return;
  }
  if (!hasSource && !isNamed) {
    throw Error("Windage is ", this->Windage,
                ", but there is no wind. Give a WindSource, or set WindVelocity, or ",
                "WindVelocityX and WindVelocityY, to the input's arrays.");
  }
  if (this->Windage > 1)
    flow.addWarnings({kinema::concat("Windage is ", this->Windage,
                                     ", so particles outrun the wind. For 3%, set it to 0.03.")});
  if (!isNamed) selection.velocity.whole = {kinema::ArraySelection::automatic};
  selection.options.fillValues = kinema::withoutZero(selection.options.fillValues);
  if (hasSource) {
    selection.isAlongGrid = false;
    selection.options.boundaries = {};
    this->Input(windPort).forget();  // the port may have a new source with the same edit time
  }

  const kinema::BeyondData beyondData = this->GetBeyondDataChoice();
  kinema::InputSeries& input = this->Input(hasSource ? windPort : 0);
  const auto originOf = [&](const auto& arrays) -> kinema::InputSeries& {
    return hasSource ? input : this->OriginOf(arrays);
  };
  request.wind = kinema::openWind(input, selection, settings, beyondData, originOf,
                                  [&](vtkDataObject* grid, const kinema::MediumSelection& medium) {
                                    if (!hasSource) return this->OpenSeries(grid, settings, medium);
                                    return std::make_unique<kinema::GridSeries>(input, grid, medium, settings,
                                                                                beyondData, originOf);
                                  });
  request.physics.wind = {nullptr, request.wind->series().mediumClock(), this->Windage,
                          request.wind->middleLongitude(), kinema::aboutWind};
  if (!hasSource) return;
  const std::vector<std::string> warnings =
      kinema::reviewCoverage(*request.wind, input.times(), *request.flow, settings, beyondData);
  tracking.windSeemsWhole = warnings.front().empty();
  flow.addWarnings(warnings);
  if (input.times().size() > 1 && !kinema::rescalesTime(this) &&
      !kinema::rescalesTime(this->GetInputAlgorithm(windPort, 0)))
    flow.addWarnings(
        {kinema::reviewClocks(input.at(settings.startTime), this->Input().at(settings.startTime))});
}

void vtkKinemaParticleAdvection::PoseSurfaces(double time, kinema::ParticleRequest& request) {
  if (this->GetNumberOfInputConnections(surfacesPort) == 0) return;
  try {
    this->Input(surfacesPort).forget();
    request.physics.facets = kinema::surfaceFacetsOf(this->Input(surfacesPort).at(time), *request.flow);
  } catch (const Error& error) {
    throw Error("Surfaces: ", error.what());
  }
}

std::unique_ptr<kinema::Run> vtkKinemaParticleAdvection::StartRun(vtkDataObject* input,
                                                                  const kinema::RunSettings& settings) {
  kinema::ParticleRequest request = this->MakeSeededRequest(input, settings, settings.duration < 0);
  kinema::TrackingRequest tracking{[this] { return this->TrailLength; }};
  request.physics.isInDegrees = request.flow->isInDegrees();
  const kinema::GridOptions units = this->GetGridOptions();
  kinema::poseInertia(
      {this->Diameter, this->ParticleDensity, this->FluidDensity, this->FluidViscosity,
       checkedVector("Gravity", this->Gravity), this->GetSelection(DIAMETER_ARRAY),
       this->GetSelection(PARTICLE_DENSITY_ARRAY), this->GetSelection(INITIAL_VELOCITY_ARRAY)},
      units, request);
  kinema::poseDrift(checkedVector("DriftVelocity", this->DriftVelocity), units, request);
  kinema::settleOnGlobe(request);
  this->PoseSurfaces(settings.startTime, request);
  kinema::poseReleases({this->InjectionInterval, this->InjectionDuration, this->MaximumAge, this->HalfLife,
                        this->GetSelection(RELEASE_TIME_ARRAY), this->GetSelection(WEIGHT_ARRAY)},
                       settings.startTime, request, tracking.weights);
  this->PoseDispersion(request, tracking);
  this->PoseIntegrals(request, tracking);
  this->PoseWind(settings, request, tracking);
  this->PoseWalls(request);
  if (request.physics.slips() || this->Diffusivity > 0) request.flow->series().allowStillness();
  request.method.crossesPoles = true;
  tracking.asksForHardware =
      kinema::checkedChoice<bool>("Interpolation", this->Interpolation, INTERPOLATION_HARDWARE);
  return kinema::startTracerRun(std::move(request), std::move(tracking));
}
