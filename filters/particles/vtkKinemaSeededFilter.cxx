#include "vtkKinemaSeededFilter.h"

#include "filters/arrays/array_selection.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/particles/particle_run.h"
#include "vtkInformation.h"

using kinema::checkedVector;
using kinema::Error;

void vtkKinemaSeededFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  const auto print = [&](const char* name, const double* v) {
    os << indent << name << ": " << v[0] << " " << v[1] << " " << v[2] << "\n";
  };
  os << indent << "NumberOfSeeds: " << this->NumberOfSeeds << "\n";
  os << indent << "SeedType: " << this->SeedType << "\n";
  print("SeedPoint1", this->SeedPoint1);
  print("SeedPoint2", this->SeedPoint2);
  print("SeedCenter", this->SeedCenter);
  os << indent << "SeedRadius: " << this->SeedRadius << "\n";
  print("SeedOrigin", this->SeedOrigin);
  print("SeedNormal", this->SeedNormal);
  os << indent << "SeedPatch: " << this->SeedPatch << "\n";
  os << indent << "Seed: " << this->Seed << "\n";
  for (const std::string& name : this->SampledArrays) os << indent << "SampledArray: " << name << "\n";
}

void vtkKinemaSeededFilter::SetSeedPatch(const char* name) {
  if (std::exchange(this->SeedPatch, kinema::textOf(name)) != kinema::textOf(name)) this->Modified();
}

void vtkKinemaSeededFilter::AddSampledArray(const char* name) {
  if (name != nullptr && kinema::ArraySelection{name}.isSet()) this->SampledArrays.emplace_back(name);
  this->Modified();
}

void vtkKinemaSeededFilter::ClearSampledArrays() {
  this->SampledArrays.clear();
  this->Modified();
}

int vtkKinemaSeededFilter::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

std::string vtkKinemaSeededFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property == "SampledArrays" || property == "IntegratedArrays") return "0 None";
  if (property.rfind("Seed", 0) != 0) return this->Superclass::Suggest(property, input);
  kinema::Bounds bounds = input != nullptr ? this->GetBoundsOf(input) : kinema::Bounds();
  if (!std::isnormal(kinema::lengthOf(bounds.extent()))) bounds = {{0, 0, 0}, {1, 1, 1}};
  if (property == "SeedRadius")
    return kinema::numberSuggestion(kinema::roundedEstimate(kinema::lengthOf(bounds.extent()) / 10));
  const kinema::Vec3d point = property == "SeedPoint1"   ? bounds.low
                              : property == "SeedPoint2" ? bounds.high
                                                         : bounds.middle();
  return kinema::concat(kinema::numberSuggestion(point.x), " ", kinema::numberSuggestion(point.y), " ",
                        kinema::numberSuggestion(point.z));
}

kinema::SeedShape vtkKinemaSeededFilter::GetSeedShape(const kinema::FlowInput& flow) const {
  using Kind = kinema::SeedShape::Kind;
  kinema::SeedShape shape;
  shape.kind = kinema::checkedChoice<Kind>("SeedType", this->SeedType, SEED_TYPE_PATCH);
  shape.low = flow.bounds().low;
  shape.high = flow.bounds().high;
  if (shape.kind == Kind::Line) {
    shape.point = checkedVector("SeedPoint1", this->SeedPoint1);
    shape.vector = checkedVector("SeedPoint2", this->SeedPoint2) - shape.point;
  } else if (shape.kind == Kind::Sphere) {
    shape.point = checkedVector("SeedCenter", this->SeedCenter);
    kinema::checkNotNegative("SeedRadius", shape.radius = this->SeedRadius);
  } else if (shape.kind == Kind::Plane) {
    shape.point = checkedVector("SeedOrigin", this->SeedOrigin);
    shape.vector = checkedVector("SeedNormal", this->SeedNormal);
    if (kinema::largestMagnitude(shape.vector) == 0)
      throw Error("SeedNormal is 0. Give the plane a direction.");
  } else if (shape.kind == Kind::Patch && !this->SeedPatch.empty()) {
    shape.patch = flow.partNamed(this->SeedPatch, "SeedPatch");
    shape.patchName = this->SeedPatch;
  }
  return shape;
}

kinema::ParticleRequest vtkKinemaSeededFilter::MakeSeededRequest(vtkDataObject* input,
                                                                 const kinema::RunSettings& settings,
                                                                 bool goesBackward) {
  std::optional<kinema::SeedPoints> seeds;
  try {
    if (this->HasSeedSource())
      seeds = kinema::seedPointsOf(this->GetRanks(), this->SeedSourceAt(settings.startTime));
  } catch (const Error& error) {
    throw Error("SeedSource: ", error.what());
  }
  if (!seeds && this->NumberOfSeeds < 1) {
    throw Error("NumberOfSeeds is ", this->NumberOfSeeds, ". Set it to 1 or more, or give a SeedSource.");
  }
  kinema::ParticleRequest request =
      this->MakeRequest(input, settings, seeds && seeds->areDouble, !seeds || seeds->areImplicit);
  request.method.randomSeed = this->Seed;
  request.seeds = seeds;
  request.seedCount = seeds ? seeds->count : this->NumberOfSeeds;
  request.sampledArrays = this->SampledArrays;
  if (!seeds) request.seedShape = this->GetSeedShape(*request.flow);
  request.seedShape.isOnOutflow = goesBackward;
  return request;
}
