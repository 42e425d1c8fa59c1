#include "vtkKinemaFieldFilter.h"

#include <algorithm>

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/fields/field_run.h"
#include "filters/grid/evolved_arrays.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"

namespace {

using kinema::Error;
using kinema::FoundArray;
using Arrays = std::vector<kinema::FieldRequest::Array>;

FoundArray defaultScalars(vtkDataSet* grid, const kinema::MediumSelection& selection) {
  const kinema::GridShape shape(grid);
  const std::vector<FoundArray> taken = kinema::GridMedium(grid, shape, selection).arrays();
  return kinema::defaultScalars(grid, [&](const vtkDataArray* array) {
    return std::any_of(taken.begin(), taken.end(),
                       [&](const FoundArray& found) { return found.array == array; });
  });
}

Arrays findScalars(vtkDataSet* grid, const std::vector<std::string>& names,
                   const kinema::MediumSelection& medium) {
  Arrays arrays;
  for (const std::string& name : names) {
    kinema::ArraySelection selection{name};
    if (selection.isAutomatic()) {
      const FoundArray found = defaultScalars(grid, medium);
      if (!found) continue;
      selection = {found.name(), found.onCells ? 1 : 0,
                   found.name().empty() ? vtkDataSetAttributes::SCALARS : -1};
    } else if (!selection.isSet()) {
      continue;
    }
    const FoundArray found = kinema::findArray(grid, selection, "Scalars", 1, VTK_INT_MAX);
    if (std::any_of(arrays.begin(), arrays.end(), [&](const auto& other) {
          return other.found.array == found.array && other.found.onCells == found.onCells;
        })) {
      throw Error("Scalars names '", found.name(), "' twice. Name each array once.");
    }
    arrays.push_back({found});
  }
  if (arrays.empty())
    throw Error("Scalars is empty, so there is nothing to evolve. ", kinema::listArrays(grid));
  return arrays;
}

void assignDiffusivities(const std::vector<double>& values, Arrays& arrays) {
  if (values.size() != 1 && values.size() != arrays.size()) {
    throw Error("Diffusivity has ", values.size(), " values for ", arrays.size(),
                " arrays in Scalars. Give one value, or one for each array.");
  }
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    arrays[n].diffusivity = values[n % values.size()];
    kinema::checkNotNegative("Diffusivity", arrays[n].diffusivity);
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

std::string vtkKinemaFieldFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "Scalars") return this->Superclass::Suggest(property, input);
  const FoundArray found =
      input != nullptr ? defaultScalars(kinema::gridIn(input), this->GetMediumSelection()) : FoundArray();
  return found && !found.name().empty() ? found.suggestion()
                                        : kinema::concat("0 ", kinema::ArraySelection::automatic);
}

std::unique_ptr<kinema::Run> vtkKinemaFieldFilter::StartRun(vtkDataObject* input,
                                                            const kinema::RunSettings& settings) {
  auto series = this->OpenSeries(input, settings);
  kinema::FieldRequest request;
  request.arrays = findScalars(kinema::gridIn(input), this->Scalars, this->GetMediumSelection());
  this->EvolvedNames.clear();
  for (const auto& array : request.arrays) this->EvolvedNames.push_back(array.found.name());
  request.options = this->GetGridOptions();
  if (const kinema::ArraySelection& factor = this->GetSelection(DIFFUSIVITY_ARRAY); factor.isSet()) {
    request.diffusivityFactor = kinema::findArray(kinema::gridIn(input), factor, "DiffusivityArray", 1, 1);
  }
  request.usesDouble =
      settings.usesDouble(std::any_of(request.arrays.begin(), request.arrays.end(), [](const auto& a) {
        return a.found.array->GetDataType() == VTK_DOUBLE;
      }));
  assignDiffusivities(this->Diffusivity, request.arrays);
  const auto faces = this->ShareBoundaryValues(request.arrays.size(), request.usesDouble);
  for (std::size_t n = 0; n < faces.size(); ++n) request.arrays[n].boundaryValues = faces[n];
  request.leastHalo = settings.leastHalo;
  request.method.fillValues = {this->GetMaskFillValues() != 0, request.options.fillValues};
  request.method.timeStep = settings.timeStep;
  request.method.duration = settings.duration;
  this->CompleteMethod(request.method);

  if (this->GetLargestDiffusivity() > 0 && settings.duration < 0) {
    throw Error("Duration is negative, and diffusion cannot run backward. Make Duration positive",
                this->UsesVelocity() ? ", or set Diffusivity to 0." : ".");
  }
  if (this->GetLargestDiffusivity() > 0) series->shape().requireRightAngles("diffusion");
  std::vector<FoundArray> evolved;
  for (const auto& array : request.arrays) evolved.push_back(array.found);
  this->ReviewInput(*series, input, evolved, this->GetMaskFillValues() != 0);
  return kinema::startFieldRun(std::move(series), request, [this](const auto& needOn) -> kinema::Context& {
    return this->StartOnDevice(needOn);
  });
}
