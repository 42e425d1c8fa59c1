#include "vtkKinemaReactionDiffusion.h"

#include <algorithm>
#include <iomanip>
#include <limits>

#include "equations/advice.h"
#include "equations/parameters.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/fields/model_inputs.h"
#include "filters/fields/reaction_run.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaReactionDiffusion);

namespace {

const std::map<std::string, std::string>& uneditedPresets() {
  static const std::map<std::string, std::string> texts{
#include "preset_texts.inc"
  };
  return texts;
}

const std::string& defaultEquations() {
  return uneditedPresets().at("gray_scott");
}

void requireEquations(const kinema::equations::Conditions& conditions,
                      const kinema::equations::Model& model) {
  using namespace kinema::equations;
  for (std::size_t n = 0; n < conditions.fields.size(); ++n) {
    const std::string& name = conditions.fields[n];
    if (std::count(model.fields.begin(), model.fields.end(), name) > 0) continue;
    const std::string nearest = nearestName(name, model.fields);
    throw errorAt(conditions.firstMentions[n], "'", name, "' has no equation. Add ", spelled(name),
                  "' = ... to Equations",
                  nearest.empty() ? "." : "; the nearest field is '" + nearest + "'.");
  }
}

}  // namespace

vtkKinemaReactionDiffusion::vtkKinemaReactionDiffusion()
    : PresetEquations(uneditedPresets()), Equations(defaultEquations()) {
  this->SetInputArrayToProcess(VELOCITY, 0, 0, 0, "None");
}

void vtkKinemaReactionDiffusion::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Preset: " << this->Preset << "\n";
  os << indent << "Equations: " << this->Equations << "\n";
  os << indent << "Parameters:";
  for (const auto& [name, value] : this->Parameters) os << " " << name << "=" << value;
  os << "\n" << indent << "Seed: " << this->Seed << "\n";
  os << indent << "Stepping: " << this->Stepping << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
  os << indent << "AbsoluteTolerance:";
  for (const double value : this->AbsoluteTolerance) os << " " << value;
  os << "\n" << indent << "Scheme: " << this->Scheme << "\n";
}

void vtkKinemaReactionDiffusion::SetAbsoluteTolerance(double value) {
  if (this->AbsoluteTolerance == std::vector{value}) return;
  this->ClearAbsoluteTolerance();
  this->AddAbsoluteTolerance(value);
}

void vtkKinemaReactionDiffusion::AddAbsoluteTolerance(double value) {
  this->AbsoluteTolerance.push_back(value);
  this->Modified();
}

void vtkKinemaReactionDiffusion::ClearAbsoluteTolerance() {
  this->AbsoluteTolerance.clear();
  this->Modified();
}

std::vector<double> vtkKinemaReactionDiffusion::AbsoluteToleranceOfEach(size_t fields) const {
  const std::vector<double>& values = this->AbsoluteTolerance;
  if (values.size() > 1 && values.size() != fields) {
    throw kinema::Error("AbsoluteTolerance has ", values.size(), " values for ", fields,
                        " fields. Give one value, or one for each field.");
  }
  for (const double value : values) kinema::checkNotNegative("AbsoluteTolerance", value);
  if (std::count(values.begin(), values.end(), 0) == std::ptrdiff_t(values.size())) return {};
  return values.size() == 1 ? std::vector(fields, values.front()) : values;
}

void vtkKinemaReactionDiffusion::SetEquations(const char* text) {
  const std::string typed = kinema::textOf(text);
  if (std::exchange(this->Equations, typed) != typed) this->Modified();
}

void vtkKinemaReactionDiffusion::SetPresetEquations(const char* name, const char* text) {
  const auto preset = this->PresetEquations.find(kinema::textOf(name));
  if (preset == this->PresetEquations.end()) {
    vtkErrorMacro("No preset has that name. Use the name of a file in data/presets, such as gray_scott.");
    return;
  }
  const std::string typed = kinema::textOf(text);
  if (std::exchange(preset->second, typed) != typed) this->Modified();
}

void vtkKinemaReactionDiffusion::AddParameter(const char* name, const char* value) {
  this->Parameters.emplace_back(kinema::textOf(name), kinema::textOf(value));
  this->Modified();
}

void vtkKinemaReactionDiffusion::AddParameter(const char* name, double value) {
  const std::string exact =
      kinema::concat(std::setprecision(std::numeric_limits<double>::max_digits10), value);
  this->AddParameter(name, exact.c_str());
}

void vtkKinemaReactionDiffusion::ClearParameters() {
  this->Parameters.clear();
  this->Modified();
}

const std::string& vtkKinemaReactionDiffusion::GetChosenText() const {
  constexpr const char* files[] = {"gray_scott",  "fisher_kpp",  "fitzhugh_nagumo", "klausmeier",
                                   "rietkerk",    "ten_species", "cahn_hilliard",   "swift_hohenberg",
                                   "brusselator", "oregonator"};
  const auto preset = kinema::checkedChoice<Presets>("Preset", this->Preset, PRESET_OREGONATOR);
  if (preset == PRESET_CUSTOM) return this->Equations;
  return this->PresetEquations.at(files[preset - PRESET_GRAY_SCOTT]);
}

bool vtkKinemaReactionDiffusion::UsesVelocity() const {
  const kinema::VectorSelection velocity = this->GetVelocitySelection();
  return velocity.whole.isSet() || velocity.isSeparate();
}

std::unique_ptr<kinema::Run> vtkKinemaReactionDiffusion::StartRun(vtkDataObject* input,
                                                                  const kinema::RunSettings& settings) {
  if (settings.duration < 0) {
    throw kinema::Error("Duration is negative, and reactions cannot run backward. Make Duration positive.");
  }
  if (!(this->Tolerance > 0 && this->Tolerance < 1)) {
    throw kinema::Error("Tolerance is ", this->Tolerance, ". Set it between 0 and 1; the default is 1e-5.");
  }
  std::unique_ptr<kinema::FieldInput> fields = this->Inspect(input, &settings);
  fields->requireRightAngles("diffusion");

  kinema::ReactionRequest request;
  kinema::GridOptions options = this->GetOptionsOfFields();
  const std::string& text = this->GetChosenText();
  if (text != this->Equations && this->Equations != defaultEquations()) {
    request.warning =
        "Equations is ignored, because a Preset is chosen, which has an editor of its own. Set Preset to "
        "Custom to run Equations, or restore the default of Equations.";
  }
  kinema::equations::Surroundings surroundings = kinema::surroundingsOf(*fields, options);
  this->SpacingInUse = surroundings.spacing;
  surroundings.parameters = kinema::equations::parseParameters(this->Parameters);
  kinema::equations::requireKnownParameters(text, this->GetConditions(), surroundings);
  surroundings.started = kinema::equations::fieldsStartedBy(this->GetConditions(), surroundings);
  request.model = kinema::equations::parseModel(text, surroundings);
  request.posed = this->PoseConditions(*fields, request.model.fields, settings, &surroundings.parameters);
  requireEquations(request.posed.conditions, request.model);
  request.posed.openPeriodicAxes(options, request.model.fields.size());
  for (const std::string& warning : {request.model.warning, request.posed.conditions.warning}) {
    if (!warning.empty()) request.warning += (request.warning.empty() ? "" : "\n") + warning;
  }
  this->EvolvedNames = request.model.writtenNames();
  const kinema::ModelArrays arrays = kinema::findModelArrays(fields->arrays(), request.model, request.posed);
  request.precision = settings.precision;
  request.readsDouble = arrays.readsDouble;
  request.spareBytes = [this] { return this->GetSpareBytes(); };
  request.boundaryValues = this->ShareBoundaryValues(request.model.fields.size(), true);
  request.seed = this->Seed;
  request.method.stepping =
      kinema::checkedChoice<kinema::Stepping>("Stepping", this->Stepping, STEPPING_STIFF);
  request.method.tolerance = this->Tolerance;
  request.method.timeStep = settings.timeStep;
  request.method.startTime = settings.startTime;
  request.method.duration = settings.duration;
  request.method.absoluteTolerances = this->AbsoluteToleranceOfEach(request.model.fields.size());
  request.method.fillValues = {this->GetMaskFillValues() != 0, options.fillValues};
  const auto scheme = kinema::checkedChoice<kinema::Scheme>("Scheme", this->Scheme, SCHEME_CONSERVATIVE);
  if (this->UsesVelocity())
    request.method.scheme = request.posed.conditions.makesPlumes() ? kinema::schemeForPlumes(scheme) : scheme;

  kinema::MediumSelection medium = this->GetMediumSelection();
  request.onCells = arrays.onCells;
  // On a mesh, only fields that lie with the velocity have the flows that Remove Divergence balanced.
  if (const std::vector<kinema::FoundArray> read = fields->arraysOf(medium);
      !arrays.readsArrays && !read.empty() && fields->isMesh())
    request.onCells = kinema::belongsOnCells(fields->arrays(), read);
  medium.maps = arrays.maps;
  request.mapsOfModel = int(medium.maps.size());
  for (const kinema::MapSelection& map : request.posed.maps()) medium.maps.push_back(map);
  fields->open(medium, options, settings);
  fields->review(arrays.starts, this->GetMaskFillValues() != 0);
  return kinema::startReactionRun(std::move(fields), request, [this](const auto& needOn) -> kinema::Context& {
    return this->StartOnDevice(needOn);
  });
}
