#include "vtkKinemaNBody.h"

#include <utility>

#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "filters/bodies/body_guess.h"
#include "filters/bodies/body_input.h"
#include "filters/bodies/body_piece.h"
#include "filters/bodies/body_run.h"
#include "filters/pipeline/input_series.h"
#include "vtkInformation.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaNBody);

namespace {

/// With a larger Accuracy, a step could carry two bodies past each other.
constexpr double coarsestAccuracy = 0.5;

/// Leaves each body on one rank, and finds their arrays.
kinema::BodyArrays prepareArrays(kinema::BodyPiece& piece, const kinema::ArraySelection& mass,
                                 const kinema::VectorSelection& velocity) {
  piece.dropRepeats(piece.findArrays(mass, velocity));
  return piece.findArrays(mass, velocity);
}

/// The suggestion stays "(automatic)" if the guess is in doubt or is several arrays. Any array that the user
/// then picks is a change of the property, which ends the warning.
std::string suggestionOf(const kinema::ArraySelection& selection, bool isSettled) {
  return kinema::concat("0 ", !isSettled          ? kinema::ArraySelection::automatic
                              : selection.isSet() ? selection.name
                                                  : "None");
}

}  // namespace

vtkKinemaNBody::vtkKinemaNBody() : OpeningAngle(kinema::defaultOpeningAngle) {
  this->DeclareVelocity();
  this->DeclareArray(MASS, true);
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
  kinema::Ranks& ranks = this->GetRanks();
  kinema::BodyPiece piece(ranks, input);
  const kinema::BodyArrays arrays =
      prepareArrays(piece, this->GetSelection(MASS), this->GetVelocitySelection());
  vtkDataSet* data = piece.data();
  const auto total = std::int64_t(ranks.sum(double(data->GetNumberOfPoints())));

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
  physics.usesDouble = settings.usesDouble(piece.hasDoublePoints());

  kinema::Context& context = this->StartOnDevice([&](const kinema::Device& device) {
    return kinema::NBody::memoryNeed(device, data->GetNumberOfPoints(), total, ranks.size(), physics);
  });
  const kinema::Bodies bodies = kinema::readBodies(ranks, data, arrays);
  std::vector<std::string> warnings = kinema::arrayChoiceWarnings(ranks, bodies, arrays);
  if (physics.softening == 0 && kinema::arePointMasses(ranks, bodies) &&
      kinema::hasMassiveDisc(ranks, bodies)) {
    warnings.push_back(
        kinema::concat("Softening is 0, and a crowd of light bodies has over 10% of the mass. Their close "
                       "passes will make the "
                       "steps very short. If they stand for a smooth disc or cloud, set Softening to about ",
                       kinema::roundedEstimate(kinema::suggestSoftening(ranks, bodies)), "."));
  }
  if (!piece.warning().empty()) warnings.push_back(piece.warning());
  return std::make_unique<kinema::BodyRun>(context, data, std::move(warnings), bodies, physics,
                                           kinema::trailBudget(context, this->GetSpareBytes()),
                                           [this] { return this->TrailLength; });
}

std::string vtkKinemaNBody::Suggest(const std::string& property, vtkDataObject* input) {
  if (property == "Mass" || property == "Velocity") {
    if (input == nullptr) return suggestionOf({}, false);
    const kinema::BodyPiece piece(this->Input().ranks(), input);
    if (property == "Mass") {
      const auto [mass, doubt] = kinema::guessMass(piece.arraysOfAllRanks());
      return suggestionOf(mass, doubt.empty());
    }
    const auto [velocity, doubt] = kinema::guessVelocity(piece.arraysOfAllRanks());
    return suggestionOf(velocity.whole, doubt.empty() && !velocity.isSeparate());
  }
  if (property != "Softening") return this->Superclass::Suggest(property, input);
  return kinema::numberSuggestion(
      kinema::roundedEstimate(input != nullptr ? this->SuggestSoftening(input) : 0));
}

double vtkKinemaNBody::SuggestSoftening(vtkDataObject* input) {
  kinema::Ranks& ranks = this->Input().ranks();
  kinema::BodyPiece piece(ranks, input);
  const auto findArrays = [&] {
    try {
      return piece.findArrays(this->GetSelection(MASS), this->GetVelocitySelection());
    } catch (const kinema::Error&) {
      return kinema::BodyArrays{};  // Apply will report the fault
    }
  };
  piece.dropRepeats(findArrays());
  const kinema::BodyArrays arrays = findArrays();
  kinema::Bodies bodies = kinema::readBodies(ranks, piece.data(), {});
  bodies.masses = kinema::usableMasses(piece.data(), arrays);
  // Points with no masses and no velocities fall straight at each other, so even a few need softening.
  const bool isBareShape = !ranks.any(arrays.mass || !arrays.velocity.label.empty() ||
                                      arrays.text.array != nullptr || !arrays.warnings.empty());
  if (!isBareShape && kinema::arePointMasses(ranks, bodies)) return 0;
  return kinema::suggestSoftening(ranks, bodies);
}

double vtkKinemaNBody::SuggestDuration(vtkDataObject* input) {
  this->CheckSettings();
  kinema::Ranks& ranks = this->Input().ranks();
  kinema::BodyPiece piece(ranks, input);
  const kinema::BodyArrays arrays =
      prepareArrays(piece, this->GetSelection(MASS), this->GetVelocitySelection());
  const kinema::Bodies bodies = kinema::readBodies(ranks, piece.data(), arrays);
  return kinema::roundedEstimate(kinema::suggestDuration(ranks, bodies, this->GravitationalConstant));
}
