#include "vtkKinemaFieldFilter.h"

#include <algorithm>

#include "equations/advice.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/fields/field_run.h"
#include "filters/fields/model_inputs.h"
#include "filters/mesh/mesh_prototype.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"

namespace {

using kinema::Error;
using kinema::FoundArray;
using Arrays = std::vector<kinema::FieldRequest::Array>;

FoundArray defaultScalars(const kinema::FieldInput& input, const kinema::MediumSelection& selection) {
  const std::vector<FoundArray> taken = input.arraysOf(selection);
  return kinema::defaultScalars(input.arrays(), [&](const vtkDataArray* array) {
    return input.isNoField(array) || std::any_of(taken.begin(), taken.end(), [&](const FoundArray& found) {
             return found.array == array;
           });
  });
}

Arrays findScalars(const kinema::FieldInput& input, const std::vector<std::string>& names,
                   const kinema::MediumSelection& medium, bool wantsDefault) {
  Arrays arrays;
  for (const std::string& name : names) {
    kinema::ArraySelection selection{name};
    if (selection.isAutomatic()) {
      const FoundArray found = wantsDefault ? defaultScalars(input, medium) : FoundArray();
      if (!found) continue;
      selection = kinema::selectionOf(found);
    } else if (!selection.isSet()) {
      continue;
    }
    const FoundArray found = kinema::findArray(input.arrays(), selection, "Scalars", 1, VTK_INT_MAX);
    if (std::any_of(arrays.begin(), arrays.end(), [&](const auto& other) {
          return other.found.array == found.array && other.found.onCells == found.onCells;
        })) {
      throw Error("Scalars names '", found.name(), "' twice. Name each array once.");
    }
    arrays.push_back({found});
  }
  return arrays;
}

/// Adds the fields that the conditions name and Scalars does not. `read` is every array that the run reads.
void addNamedFields(vtkDataSet* data, const kinema::ConditionsRequest& posed,
                    const std::vector<FoundArray>& read, Arrays& arrays) {
  using namespace kinema::equations;
  const Conditions& conditions = posed.conditions;
  for (int field = 0; field < int(conditions.fields.size()); ++field) {
    const std::string& name = conditions.fields[field];
    FoundArray found = posed.arrayOfField(data, field);
    if (!found && conditions.initialValues[field] == none) {
      const std::string nearest = nearestName(name, kinema::arrayNamesIn(data));
      throw errorAt(conditions.firstMentions[field], "the field '", name,
                    "' has no initial value. Add a line such as ", spelled(name), "(0) = 0",
                    nearest.empty() ? "." : "; the nearest input array is '" + nearest + "'.");
    }
    if (!found)
      found.onCells = arrays.empty() ? kinema::belongsOnCells(data, read) : arrays.front().found.onCells;
    const auto listed = std::find_if(arrays.begin(), arrays.end(), [&](const auto& array) {
      return found && array.found.array == found.array;
    });
    (listed != arrays.end() ? *listed : arrays.emplace_back(kinema::FieldRequest::Array{found})).conditioned =
        field;
  }
}

}  // namespace

vtkKinemaFieldFilter::vtkKinemaFieldFilter() : Scalars{kinema::ArraySelection::automatic}, Diffusivity{0} {
  this->DeclareArray(DIFFUSIVITY_ARRAY);
}

void vtkKinemaFieldFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  const auto print = [&](const char* name, const auto& values) {
    os << indent << name << ":";
    for (const auto& value : values) os << " " << value;
    os << "\n";
  };
  print("Scalars", this->Scalars);
  print("Diffusivity", this->Diffusivity);
}

void vtkKinemaFieldFilter::AddScalars(const char* name) {
  if (this->Scalars.size() == 1 && this->Scalars[0] == kinema::ArraySelection::automatic)
    this->Scalars.clear();
  this->Scalars.emplace_back(kinema::textOf(name));
  this->Modified();
}

void vtkKinemaFieldFilter::ClearScalars() {
  this->Scalars.clear();
  this->Modified();
}

void vtkKinemaFieldFilter::SetDiffusivity(double value) {
  if (this->Diffusivity == std::vector{value}) return;
  this->ClearDiffusivity();
  this->AddDiffusivity(value);
}

void vtkKinemaFieldFilter::AddDiffusivity(double value) {
  this->Diffusivity.push_back(value);
  this->Modified();
}

void vtkKinemaFieldFilter::ClearDiffusivity() {
  this->Diffusivity.clear();
  this->Modified();
}

double vtkKinemaFieldFilter::GetLargestDiffusivity() const {
  return this->Diffusivity.empty() ? 0
                                   : *std::max_element(this->Diffusivity.begin(), this->Diffusivity.end());
}

bool vtkKinemaFieldFilter::NamesFields(kinema::FieldInput& input) const {
  return *this->GetConditions() != 0 && !this->PoseConditions(input, {}, {}).conditions.fields.empty();
}

kinema::MediumSelection vtkKinemaFieldFilter::GetMediumWithCapacity() const {
  kinema::MediumSelection selection = this->GetMediumSelection();
  selection.maps = kinema::ConditionsRequest{{}, 1, this->GetSelection(CAPACITY_ARRAY)}.maps();
  return selection;
}

std::string vtkKinemaFieldFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "Scalars") return this->Superclass::Suggest(property, input);
  const auto fields = input != nullptr ? this->Inspect(input, nullptr) : nullptr;
  const FoundArray found = fields && !this->NamesFields(*fields)
                               ? defaultScalars(*fields, this->GetMediumWithCapacity())
                               : FoundArray();
  return found && !found.name().empty() ? found.suggestion()
                                        : kinema::concat("0 ", kinema::ArraySelection::automatic);
}

std::unique_ptr<kinema::Run> vtkKinemaFieldFilter::StartRun(vtkDataObject* input,
                                                            const kinema::RunSettings& settings) {
  std::unique_ptr<kinema::FieldInput> fields = this->Inspect(input, &settings);
  vtkDataSet* data = fields->arrays();
  kinema::FieldRequest request;
  request.arrays =
      findScalars(*fields, this->Scalars, this->GetMediumWithCapacity(), !this->NamesFields(*fields));
  this->EvolvedNames.clear();
  for (const auto& array : request.arrays) this->EvolvedNames.push_back(array.found.name());
  request.posed = this->PoseConditions(*fields, this->EvolvedNames, settings);
  const std::vector<std::string>& named = request.posed.conditions.fields;
  this->EvolvedNames.insert(this->EvolvedNames.end(), named.begin(), named.end());

  kinema::MediumSelection medium = this->GetMediumSelection();
  medium.maps = request.posed.maps();
  std::vector<FoundArray> read = fields->arraysOf(medium);
  for (const FoundArray& found : request.posed.arraysIn(data)) read.push_back(found);
  addNamedFields(data, request.posed, read, request.arrays);
  if (request.arrays.empty())
    throw Error("Scalars is empty, so there is nothing to evolve. ", kinema::listArrays(data));
  std::vector<FoundArray> evolved;
  for (const auto& array : request.arrays) {
    if (array.found) evolved.push_back(array.found);
  }
  kinema::GridOptions options = this->GetOptionsOfFields();
  request.posed.openPeriodicAxes(options, request.arrays.size());
  fields->open(medium, options, settings);
  fields->series().addWarnings({request.posed.conditions.warning});
  if (const kinema::ArraySelection& factor = this->GetSelection(DIFFUSIVITY_ARRAY); factor.isSet()) {
    request.diffusivityFactor = kinema::findArray(data, factor, "DiffusivityArray", 1, 1);
  }
  const bool makesFields = evolved.size() < request.arrays.size();
  request.usesDouble =
      settings.usesDouble(kinema::anyIsDouble(evolved) || (makesFields && kinema::anyIsDouble(read)));
  const std::vector<double> diffusivities =
      kinema::diffusivityOfEach(this->Diffusivity, request.arrays.size(),
                                named.empty() ? "arrays in Scalars" : "arrays in Scalars and Conditions");
  const auto faces = this->ShareBoundaryValues(request.arrays.size(), request.usesDouble);
  for (std::size_t n = 0; n < faces.size(); ++n) {
    request.arrays[n].diffusivity = diffusivities[n];
    request.arrays[n].boundaryValues = faces[n];
  }
  request.spareBytes = [this] { return this->GetSpareBytes(); };
  request.leastHalo = settings.leastHalo;
  request.method.fillValues = {this->GetMaskFillValues() != 0, options.fillValues};
  request.method.timeStep = settings.timeStep;
  request.method.duration = settings.duration;
  this->CompleteMethod(request.method);
  if (request.method.scheme && request.posed.conditions.makesPlumes())
    request.method.scheme = kinema::schemeForPlumes(*request.method.scheme);

  if (this->GetLargestDiffusivity() > 0 && settings.duration < 0) {
    throw Error("Duration is negative, and diffusion cannot run backward. Make Duration positive",
                this->UsesVelocity() ? ", or set Diffusivity to 0." : ".");
  }
  if (this->GetLargestDiffusivity() > 0) fields->requireRightAngles("diffusion");
  if (request.posed.hasTerms()) fields->requireRightAngles("Conditions");
  fields->review(evolved, this->GetMaskFillValues() != 0);
  return kinema::startFieldRun(
      std::move(fields), std::move(request),
      [this](const auto& needOn) -> kinema::Context& { return this->StartOnDevice(needOn); });
}
