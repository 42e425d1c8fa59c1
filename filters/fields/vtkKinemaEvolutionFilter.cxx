#include "vtkKinemaEvolutionFilter.h"

#include <algorithm>

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/fields/grid_fields.h"
#include "filters/fields/mesh_fields.h"
#include "filters/fields/model_inputs.h"
#include "filters/fields/posed_conditions.h"
#include "filters/pipeline/run.h"
#include "vtkDataSet.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkSmartPointer.h"

void vtkKinemaEvolutionFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "BoundaryValues:";
  for (const double value : this->BoundaryValues) os << " " << value;
  os << "\n" << indent << "MaskFillValues: " << this->MaskFillValues << "\n";
  os << indent << "Conditions: " << this->Conditions << "\n";
  os << indent << "Capacity: " << this->Capacity << "\n";
  os << indent << "Anisotropy:";
  for (const double factor : this->Anisotropy) os << " " << factor;
  os << "\n";
}

void vtkKinemaEvolutionFilter::SetConditions(const char* text) {
  const std::string typed = kinema::textOf(text);
  if (std::exchange(this->Conditions, typed) != typed) this->Modified();
}

std::unique_ptr<kinema::FieldInput> vtkKinemaEvolutionFilter::Inspect(vtkDataObject* input,
                                                                      const kinema::RunSettings* settings) {
  if (this->IsMeshAt(settings != nullptr ? settings->startTime : this->GetStartTime()))
    return this->InspectMesh(input, settings);
  return this->InspectGrid(input);
}

std::unique_ptr<kinema::GridFields> vtkKinemaEvolutionFilter::InspectGrid(vtkDataObject* input) {
  this->HoldMesh(nullptr);
  kinema::GridFields::Owner owner;
  owner.openSeries = [this](vtkDataSet* grid, const auto& selection, const auto& settings) {
    return this->OpenSeries(grid, settings, selection);
  };
  owner.review = [this](auto& series, const auto&... arguments) { this->ReviewInput(series, arguments...); };
  return std::make_unique<kinema::GridFields>(this->Input().ranks(), input, owner);
}

std::unique_ptr<kinema::MeshFields> vtkKinemaEvolutionFilter::InspectMesh(
    vtkDataObject* input, const kinema::RunSettings* settings) {
  kinema::MeshFields::Owner owner;
  owner.select = [this](vtkDataSet* prototype, kinema::MediumSelection selection) {
    this->InheritSolids(prototype, selection);
    return this->GetMeshSelection(selection);
  };
  owner.openSeries = [this](const auto&... arguments) { return this->OpenSeries(arguments...); };
  owner.review = [this](auto& series, const auto&... arguments) { this->ReviewInput(series, arguments...); };
  owner.hold = [this](auto mesh) { this->HoldMesh(std::move(mesh)); };
  if (settings != nullptr) owner.observer = [this](double fraction) { return this->KeepGoing(fraction); };
  return std::make_unique<kinema::MeshFields>(this->Input().ranks(), input,
                                              settings != nullptr ? settings->leastHalo : 0, owner);
}

kinema::GridOptions vtkKinemaEvolutionFilter::GetOptionsOfFields() const {
  kinema::GridOptions options = this->GetGridOptions();
  for (int w = 0; w < 3; ++w)
    kinema::checkNotNegative("One of Anisotropy", options.anisotropy[w] = this->Anisotropy[w]);
  return options;
}

kinema::ConditionsRequest vtkKinemaEvolutionFilter::PoseConditions(
    kinema::FieldInput& input, const std::vector<std::string>& evolved, const kinema::RunSettings& settings,
    const std::vector<kinema::equations::Parameter>* parameters) const {
  if (!(this->Capacity > 0 && std::isnormal(this->Capacity)))
    throw kinema::Error("Capacity is ", this->Capacity, ". Set it to a number above 0; the default is 1.");
  kinema::equations::Surroundings surroundings = kinema::surroundingsOf(input, this->GetGridOptions());
  surroundings.evolved = evolved;
  if (parameters != nullptr) surroundings.parameters = *parameters;
  kinema::ConditionsRequest posed{kinema::equations::parseConditions(this->Conditions, surroundings),
                                  this->Capacity, this->GetSelection(CAPACITY_ARRAY), settings.startTime};
  if (settings.duration < 0 && !posed.conditions.lines.empty())
    throw kinema::Error(
        "Duration is negative, and Conditions cannot run backward. Make Duration positive, or keep only its "
        "(0) lines.");
  if (settings.duration > 0 && settings.timeStep == 0 && posed.conditions.comparedWithTime().arrays) {
    posed.conditions.warning +=
        kinema::concat(posed.conditions.warning.empty() ? "" : " ",
                       "Conditions compares t with an array, so each sample switches only at the end of a "
                       "step, which may be ",
                       settings.duration / 1000, " long. Set TimeStep to the precision that you need.");
  }
  return posed;
}

std::vector<std::array<double, 6>> vtkKinemaEvolutionFilter::ShareBoundaryValues(size_t arrays,
                                                                                 bool usesDouble) const {
  const std::vector<double>& values = this->BoundaryValues;
  std::vector<std::array<double, 6>> shared(arrays);
  if (values.empty()) return shared;
  if (values.size() != 6 && values.size() != 6 * arrays) {
    throw kinema::Error("BoundaryValues has ", values.size(),
                        " values. Give six, from XMin to ZMax, or six for each array.");
  }
  for (std::size_t n = 0; n < 6 * arrays; ++n) {
    const double value = shared[n / 6][n % 6] = values[n % values.size()];
    kinema::checkFinite("One of BoundaryValues", value);
    if (!usesDouble && std::abs(value) > VTK_FLOAT_MAX) {
      throw kinema::Error("BoundaryValues holds ", value,
                          ", which is too large for Single. Set Precision to Double.");
    }
  }
  return shared;
}

void vtkKinemaEvolutionFilter::AddBoundaryValue(double value) {
  this->BoundaryValues.push_back(value);
  this->Modified();
}

void vtkKinemaEvolutionFilter::ClearBoundaryValues() {
  this->BoundaryValues.clear();
  this->Modified();
}

bool vtkKinemaEvolutionFilter::PassesOn(const std::string& name) const {
  return std::count(this->EvolvedNames.begin(), this->EvolvedNames.end(), name) == 0;
}

int vtkKinemaEvolutionFilter::RequestDataObject(vtkInformation*, vtkInformationVector** inputs,
                                                vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  vtkDataObject* output = vtkDataObject::GetData(outputs);
  if (input == nullptr) return 0;
  if (output == nullptr || output->GetDataObjectType() != input->GetDataObjectType()) {
    outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(),
                                          vtk::TakeSmartPointer(input->NewInstance()));
  }
  return 1;
}
