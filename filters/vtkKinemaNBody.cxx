#include "vtkKinemaNBody.h"

#include <utility>

#include "bridge/body_input.h"
#include "bridge/points.h"
#include "bridge/settings.h"
#include "temporal/body_run.h"
#include "vtkInformation.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaNBody);

namespace {

/// Beyond this, a step could carry two bodies past each other.
constexpr double coarsestAccuracy = 0.5;

}  // namespace

vtkKinemaNBody::vtkKinemaNBody() : OpeningAngle(kinema::defaultOpeningAngle) {
  this->SetNumberOfOutputPorts(2);
}

void vtkKinemaNBody::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "GravitationalConstant: " << this->GravitationalConstant << "\n";
  os << indent << "Softening: " << this->Softening << "\n";
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "OpeningAngle: " << this->OpeningAngle << "\n";
  os << indent << "Integrator: " << this->Integrator << "\n";
  os << indent << "Accuracy: " << this->Accuracy << "\n";
  os << indent << "TrailLength: " << this->TrailLength << "\n";
}

int vtkKinemaNBody::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkKinemaNBody::SetTrailLength(int frames) {
  if (std::exchange(this->TrailLength, frames) != frames) this->OutputModified();
}

void vtkKinemaNBody::CheckSettings() const {
  kinema::checkNotNegative("GravitationalConstant", this->GravitationalConstant);
  kinema::checkNotNegative("Softening", this->Softening);
  kinema::checkedChoice<Methods>("Method", this->Method, METHOD_TREE);
  const bool isHermite = this->Integrator == INTEGRATOR_HERMITE;
  if (isHermite && this->Method == METHOD_TREE) {
    throw kinema::Error(
        "The Hermite integrator needs the rate of change of each pull, which Method Tree does not give. ",
        "Set Integrator to Leapfrog, or Method to Direct.");
  }
  if (!isHermite && this->Method != METHOD_DIRECT && !(this->OpeningAngle > 0 && this->OpeningAngle <= 1)) {
    throw kinema::Error("OpeningAngle is ", this->OpeningAngle, ". Set it above 0 and at most 1.");
  }
  if (isHermite && !(this->Accuracy > 0 && this->Accuracy <= coarsestAccuracy)) {
    throw kinema::Error("Accuracy is ", this->Accuracy, ". Set it above 0 and at most ", coarsestAccuracy,
                        ".");
  }
}

std::unique_ptr<kinema::Run> vtkKinemaNBody::StartRun(vtkDataObject* input,
                                                      const kinema::RunSettings& settings) {
  this->CheckSettings();
  vtkDataSet* data = kinema::onlyDataSet(input);
  const kinema::BodyArrays arrays =
      kinema::findBodyArrays(data, this->GetSelection(MASS), this->GetVelocitySelection());

  kinema::NBodySettings physics;
  physics.gravity = this->GravitationalConstant;
  physics.softening = this->Softening;
  physics.method = kinema::ForceMethod(this->Method);
  physics.openingAngle = this->OpeningAngle;
  physics.integrator =
      kinema::checkedChoice<kinema::BodyIntegrator>("Integrator", this->Integrator, INTEGRATOR_HERMITE);
  physics.accuracy = this->Accuracy;
  physics.timeStep = settings.timeStep;
  physics.backward = settings.duration < 0;
  physics.usesDouble = settings.usesDouble(kinema::hasDoublePoints(data));

  kinema::Context& context = this->StartOnDevice([&](const kinema::Device& device) {
    return kinema::NBody::memoryNeed(device, data->GetNumberOfPoints(), physics);
  });
  // The other half is for checkpoints, or for whatever draws the trails.
  const size_t spareOnHost =
      context.device().isGpu() ? kinema::cpuDevice().freeBytes() : this->GetSpareBytes();
  return std::make_unique<kinema::BodyRun>(context, data, kinema::readBodies(data, arrays), physics,
                                           spareOnHost / 2, [this] { return this->TrailLength; });
}

std::string vtkKinemaNBody::Suggest(const std::string& property, vtkDataObject* input) {
  vtkDataSet* data = input != nullptr ? kinema::onlyDataSet(input) : nullptr;
  if (property == "Mass" || property == "Velocity") {
    if (data == nullptr) return kinema::concat("0 ", kinema::ArraySelection::automatic);
    return kinema::findPointArrayNamed(data, property == "Mass" ? "mass" : "velocity").suggestion();
  }
  if (property != "Softening") return this->Superclass::Suggest(property, input);
  const double softening = data != nullptr ? kinema::suggestSoftening(kinema::readBodies(data, {})) : 0;
  return kinema::numberSuggestion(kinema::roundedEstimate(softening));
}

double vtkKinemaNBody::SuggestDuration(vtkDataObject* input) {
  this->CheckSettings();
  vtkDataSet* data = kinema::onlyDataSet(input);
  const kinema::Bodies bodies = kinema::readBodies(
      data, kinema::findBodyArrays(data, this->GetSelection(MASS), this->GetVelocitySelection()));
  return kinema::roundedEstimate(kinema::suggestDuration(bodies, this->GravitationalConstant));
}
