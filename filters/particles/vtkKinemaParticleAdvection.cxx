#include "vtkKinemaParticleAdvection.h"

#include "filters/arrays/settings.h"
#include "filters/particles/particle_input.h"
#include "filters/particles/tracer_run.h"
#include "vtkDataSet.h"
#include "vtkInformation.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaParticleAdvection);

using kinema::Error;

vtkKinemaParticleAdvection::vtkKinemaParticleAdvection() {
  this->SetNumberOfInputPorts(2);
  this->SetNumberOfOutputPorts(2);
}

void vtkKinemaParticleAdvection::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "NumberOfSeeds: " << this->NumberOfSeeds << "\n";
  os << indent << "Interpolation: " << this->Interpolation << "\n";
  os << indent << "Diffusivity: " << this->Diffusivity << "\n";
  os << indent << "Seed: " << this->Seed << "\n";
  os << indent << "InjectionInterval: " << this->InjectionInterval << "\n";
  os << indent << "TrailLength: " << this->TrailLength << "\n";
  for (const std::string& name : this->SampledArrays) os << indent << "SampledArray: " << name << "\n";
}

void vtkKinemaParticleAdvection::SetTrailLength(int frames) {
  if (std::exchange(this->TrailLength, frames) != frames) this->OutputModified();
}

void vtkKinemaParticleAdvection::AddSampledArray(const char* name) {
  if (name != nullptr && kinema::ArraySelection{name}.isSet()) this->SampledArrays.emplace_back(name);
  this->Modified();
}

void vtkKinemaParticleAdvection::ClearSampledArrays() {
  this->SampledArrays.clear();
  this->Modified();
}

int vtkKinemaParticleAdvection::FillInputPortInformation(int port, vtkInformation* info) {
  if (port == 1) info->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return this->Superclass::FillInputPortInformation(port, info);
}

int vtkKinemaParticleAdvection::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

std::string vtkKinemaParticleAdvection::Suggest(const std::string& property, vtkDataObject* input) {
  return property == "SampledArrays" ? "0 None" : this->Superclass::Suggest(property, input);
}

int vtkKinemaParticleAdvection::RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                                                    vtkInformationVector* outputs) {
  if (this->GetNumberOfInputConnections(1) > 0) {
    this->Input(1).readInformation();
    this->Input(1).passRequest();
  }
  return this->Superclass::RequestUpdateExtent(request, inputs, outputs);
}

std::optional<kinema::SeedPoints> vtkKinemaParticleAdvection::ReadSeeds(double time) {
  if (this->GetNumberOfInputConnections(1) == 0) return std::nullopt;
  try {
    kinema::InputSeries& seeds = this->Input(1);
    seeds.forget();  // the port may have a new source with the same edit time
    return kinema::seedPointsOf(this->GetRanks(), seeds.at(time));
  } catch (const Error& error) {
    throw Error("SeedSource: ", error.what());
  }
}

std::unique_ptr<kinema::Run> vtkKinemaParticleAdvection::StartRun(vtkDataObject* input,
                                                                  const kinema::RunSettings& settings) {
  kinema::checkNotNegative("Diffusivity", this->Diffusivity);
  kinema::checkNotNegative("InjectionInterval", this->InjectionInterval);
  const std::optional<kinema::SeedPoints> seeds = this->ReadSeeds(settings.startTime);
  if (!seeds && this->NumberOfSeeds < 1) {
    throw Error("NumberOfSeeds is ", this->NumberOfSeeds, ". Set it to 1 or more, or give a SeedSource.");
  }
  kinema::ParticleRequest request = this->MakeRequest(input, settings, seeds && seeds->areDouble);
  // Seeds that fill the fluid, or are a grid's implicit points, have no precision of their own.
  if ((!seeds || seeds->areImplicit) &&
      kinema::isTooFineForSingle(request.series->shape(), request.placement)) {
    request.usesDouble = settings.usesDouble(true);
  }
  if (this->Diffusivity > 0) request.series->shape().requireRightAngles("the random walk");
  request.method.wantsHardware =
      kinema::checkedChoice<bool>("Interpolation", this->Interpolation, INTERPOLATION_HARDWARE);
  request.method.diffusivity = this->Diffusivity;
  request.method.randomSeed = this->Seed;
  request.method.injectionInterval = this->InjectionInterval;
  std::optional<double> middleLongitude;
  if (const kinema::Grid& grid = request.layout.wholeGrid();
      grid.startsWithLongitude && !grid.axes[0].isPeriodic()) {
    const auto [west, east] = request.series->shape().bounds()[0];
    middleLongitude = (west + east) / 2;
  }
  return kinema::startTracerRun(
      std::move(request),
      {seeds, seeds ? seeds->count : this->NumberOfSeeds, this->SampledArrays,
       [this] { return this->TrailLength; }, [this] { return this->GetSpareBytes(); }, middleLongitude});
}
