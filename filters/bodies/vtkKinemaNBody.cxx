#include "vtkKinemaNBody.h"

#include <cmath>
#include <utility>

#include "filters/arrays/attributes.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "filters/bodies/body_guess.h"
#include "filters/bodies/body_input.h"
#include "filters/bodies/body_piece.h"
#include "filters/bodies/body_run.h"
#include "filters/pipeline/input_series.h"
#include "gravity/external/external_field.h"
#include "gravity/external/potential_formula.h"
#include "vtkInformation.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaNBody);

namespace {

/// With a larger Accuracy, a step could carry two bodies past each other.
constexpr double coarsestAccuracy = 0.5;

/// Leaves each body on one rank, and finds their arrays.
kinema::BodyArrays prepareArrays(kinema::BodyPiece& piece, const kinema::BodySelections& chosen) {
  piece.dropRepeats(piece.findArrays(chosen));
  return piece.findArrays(chosen);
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
  this->DeclareArray(SOFTENING_ARRAY);
  this->DeclareArray(RADIUS, true);
  this->SetNumberOfOutputPorts(2);
}

void vtkKinemaNBody::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "GravitationalConstant: " << this->GravitationalConstant << "\n";
  os << indent << "Softening: " << this->Softening << "\n";
  os << indent << "ExternalPotential: " << this->ExternalPotential << "\n";
  os << indent << "Collisions: " << this->Collisions << "\n";
  os << indent << "BodyRadius: " << this->BodyRadius << "\n";
  os << indent << "Method: " << this->Method << "\n";
  os << indent << "OpeningAngle: " << this->OpeningAngle << "\n";
  os << indent << "Integrator: " << this->Integrator << "\n";
  os << indent << "Stepping: " << this->Stepping << "\n";
  os << indent << "Accuracy: " << this->Accuracy << "\n";
  os << indent << "TrailLength: " << this->TrailLength << "\n";
}

int vtkKinemaNBody::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

void vtkKinemaNBody::SetTrailLength(int frames) {
  if (this->TrailLength == frames) return;
  this->OutputModified();  // first, to stop work ahead that reads the length
  this->TrailLength = frames;
}

void vtkKinemaNBody::SetExternalPotential(const char* text) {
  const std::string given = kinema::textOf(text);
  if (std::exchange(this->ExternalPotential, given) != given) this->Modified();
}

kinema::NBodySettings vtkKinemaNBody::CheckedSettings() const {
  using kinema::checkedChoice;
  kinema::NBodySettings physics;
  physics.gravity = this->GravitationalConstant;
  kinema::checkNotNegative("GravitationalConstant", physics.gravity);
  physics.hasSoftenings = this->GetSelection(SOFTENING_ARRAY).isSet();
  kinema::checkNotNegative("Softening", this->Softening);
  physics.softening = physics.hasSoftenings ? 0 : this->Softening;
  physics.method = checkedChoice<kinema::ForceMethod>("Method", this->Method, METHOD_TREE);
  physics.openingAngle = this->OpeningAngle;
  physics.integrator =
      checkedChoice<kinema::BodyIntegrator>("Integrator", this->Integrator, INTEGRATOR_WISDOM_HOLMAN);
  physics.stepping = checkedChoice<kinema::BodyStepping>("Stepping", this->Stepping, STEPPING_INDIVIDUAL);
  physics.accuracy = this->Accuracy;
  physics.merges =
      checkedChoice<CollisionKinds>("Collisions", this->Collisions, COLLISIONS_MERGE) == COLLISIONS_MERGE;
  kinema::checkNotNegative("BodyRadius", this->BodyRadius);

  const bool isHermite = this->Integrator == INTEGRATOR_HERMITE;
  if (isHermite && this->Method == METHOD_TREE) {
    throw kinema::Error(
        "The Hermite integrator needs the rate of change of each pull, which Method Tree does not give. ",
        "Set Integrator to Leapfrog, or Method to Direct.");
  }
  if (!isHermite && this->Method != METHOD_DIRECT && !(this->OpeningAngle > 0 && this->OpeningAngle <= 1)) {
    throw kinema::Error("OpeningAngle is ", this->OpeningAngle, ". Set it above 0 and at most 1.");
  }
  const bool usesAccuracy = isHermite || this->Stepping == STEPPING_INDIVIDUAL;
  if (usesAccuracy && !(this->Accuracy > 0 && this->Accuracy <= coarsestAccuracy)) {
    throw kinema::Error("Accuracy is ", this->Accuracy, ". Set it above 0 and at most ", coarsestAccuracy,
                        ".");
  }
  physics.potential = kinema::parsePotential(this->ExternalPotential);
  return physics;
}

kinema::BodySelections vtkKinemaNBody::GetSelections() const {
  const kinema::ArraySelection& radius = this->GetSelection(RADIUS);
  const bool readsRadius =
      this->Collisions == COLLISIONS_MERGE && !(radius.isAutomatic() && this->BodyRadius > 0);
  return {this->GetSelection(MASS), this->GetVelocitySelection(), this->GetSelection(SOFTENING_ARRAY),
          readsRadius ? radius : kinema::ArraySelection{}};
}

std::unique_ptr<kinema::Run> vtkKinemaNBody::StartRun(vtkDataObject* input,
                                                      const kinema::RunSettings& settings) {
  kinema::NBodySettings physics = this->CheckedSettings();
  kinema::Ranks& ranks = this->GetRanks();
  kinema::BodyPiece piece(ranks, input);
  const kinema::BodyArrays arrays = prepareArrays(piece, this->GetSelections());
  vtkDataSet* data = piece.data();
  const auto total = std::int64_t(ranks.sum(double(data->GetNumberOfPoints())));

  physics.startTime = settings.startTime;
  physics.timeStep = settings.timeStep;
  physics.backward = settings.duration < 0;
  physics.usesDouble = settings.usesDouble(piece.hasDoublePoints());

  kinema::Context& context = this->StartOnDevice([&](const kinema::Device& device) {
    return kinema::NBody::memoryNeed(device, data->GetNumberOfPoints(), total, ranks.size(), physics);
  });
  kinema::Bodies bodies = kinema::readBodies(ranks, data, arrays);
  if (physics.merges && !arrays.radius) bodies.radii.assign(bodies.count(), this->BodyRadius);
  std::vector<std::string> warnings = kinema::arrayChoiceWarnings(ranks, bodies, arrays);
  if (arrays.radius && this->BodyRadius > 0) {
    warnings.push_back(kinema::concat("BodyRadius is not used, because Radius names '", arrays.radius.name(),
                                      "'. Set Radius to None, or BodyRadius to 0."));
  }
  for (std::string& warning : kinema::settingWarnings(ranks, bodies, physics))
    warnings.push_back(std::move(warning));
  if (physics.potential && !physics.potential->warning.empty())
    warnings.push_back(physics.potential->warning);
  if (!piece.warning().empty()) warnings.push_back(piece.warning());
  return std::make_unique<kinema::BodyRun>(context, data, arrays, std::move(warnings), bodies, physics,
                                           kinema::trailBudget(context, this->GetSpareBytes()),
                                           [this] { return this->TrailLength; });
}

std::string vtkKinemaNBody::Suggest(const std::string& property, vtkDataObject* input) {
  if (property == "Mass" || property == "Velocity" || property == "Radius") {
    if (input == nullptr) return suggestionOf({}, false);
    const kinema::BodyPiece piece(this->Input().ranks(), input);
    if (property == "Radius" && this->BodyRadius > 0) return suggestionOf({}, true);
    if (property != "Velocity") {
      const auto guess = property == "Mass" ? kinema::guessMass : kinema::guessRadius;
      const auto [array, doubt] = guess(piece.arraysOfAllRanks());
      return suggestionOf(array, doubt.empty());
    }
    const auto [velocity, doubt] = kinema::guessVelocity(piece.arraysOfAllRanks());
    return suggestionOf(velocity.whole, doubt.empty() && !velocity.isSeparate());
  }
  if (property != "Softening") return this->Superclass::Suggest(property, input);
  return kinema::numberSuggestion(
      kinema::roundedEstimate(input != nullptr ? this->SuggestSoftening(input) : 0));
}

double vtkKinemaNBody::SuggestSoftening(vtkDataObject* input) {
  if (this->Integrator == INTEGRATOR_WISDOM_HOLMAN) return 0;
  kinema::Ranks& ranks = this->Input().ranks();
  kinema::BodyPiece piece(ranks, input);
  const auto findArrays = [&] {
    try {
      return piece.findArrays(this->GetSelections());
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
  const kinema::NBodySettings physics = this->CheckedSettings();
  kinema::Ranks& ranks = this->Input().ranks();
  kinema::BodyPiece piece(ranks, input);
  const kinema::BodyArrays arrays = prepareArrays(piece, this->GetSelections());
  const kinema::Bodies bodies = kinema::readBodies(ranks, piece.data(), arrays);
  double duration = physics.potential ? kinema::suggestDurationInPotential(ranks, bodies, physics) : 0;
  if (!std::isnormal(duration)) duration = kinema::suggestDuration(ranks, bodies, physics.gravity);
  return kinema::roundedEstimate(duration);
}
