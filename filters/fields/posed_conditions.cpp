#include "filters/fields/posed_conditions.h"

#include <set>

#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {

using equations::Condition;
using equations::Input;

std::vector<MapSelection> ConditionsRequest::maps() const {
  std::vector<MapSelection> selections;
  for (const std::string& name : conditions.arraysOfLines()) selections.push_back({{name}, "Conditions"});
  if (capacityArray.isSet()) selections.push_back({capacityArray, "CapacityArray"});
  return selections;
}

std::vector<FoundArray> ConditionsRequest::arraysIn(vtkDataSet* data) const {
  std::vector<FoundArray> arrays;
  for (const Input& input : conditions.inputs) {
    if (input.kind == Input::Kind::Array && (input.inRates || input.inInitialValues))
      arrays.push_back(findArray(data, {input.name}, "Conditions", 1, 1));
  }
  if (capacityArray.isSet()) arrays.push_back(findArray(data, capacityArray, "CapacityArray", 1, 1));
  return arrays;
}

FoundArray ConditionsRequest::arrayOfField(vtkDataSet* data, int field) const {
  const char* name = conditions.fields[field].c_str();
  if (data->GetPointData()->HasArray(name) == 0 && data->GetCellData()->HasArray(name) == 0) return {};
  return findArray(data, {name}, "Conditions", 1, 1);
}

void ConditionsRequest::openPeriodicAxes(GridOptions& options, std::size_t fieldCount) const {
  for (int w = 0; w < 3; ++w) {
    if (options.boundaries[2 * w] != Boundary::Periodic ||
        options.boundaries[2 * w + 1] != Boundary::Periodic)
      continue;
    std::set<int> naming;
    const Condition* first = nullptr;
    for (const Condition& line : conditions.lines) {
      if ((conditions.readBy({line.place}).places >> (equations::firstPatch + 2 * w) & 3U) == 0) continue;
      naming.insert(line.field);
      if (first == nullptr) first = &line;
    }
    if (first == nullptr) continue;
    if (naming.size() < fieldCount) {
      throw equations::errorAt(first->placeBegins, "this names a face of ", "XYZ"[w],
                               ", which is Periodic for the ", "other fields. Set ", "XYZ"[w],
                               "MinBoundary and ", "XYZ"[w],
                               "MaxBoundary to Zero Gradient, or name another place.");
    }
    options.boundaries[2 * w] = options.boundaries[2 * w + 1] = Boundary::ZeroGradient;
  }
}

BalanceSetup ConditionsRequest::setupFor(const FieldSamples& samples, const std::vector<int>& fields,
                                         int firstMap) const {
  BalanceSetup setup{conditions, samples.placement(), capacity, startTime, firstMap};
  if (capacityArray.isSet()) setup.capacityMap = firstMap + int(conditions.arraysOfLines().size());
  std::vector<Condition>& lines = setup.conditions.lines;
  const auto isAnothers = [&](const Condition& line) {
    return std::count(fields.begin(), fields.end(), line.field) == 0;
  };
  lines.erase(std::remove_if(lines.begin(), lines.end(), isAnothers), lines.end());
  return setup;
}

bool belongsOnCells(vtkDataSet* data, const std::vector<FoundArray>& read) {
  if (read.empty())
    return data->GetPointData()->GetNumberOfArrays() == 0 &&
           firstArray(data, [](const auto&) { return true; });
  return std::all_of(read.begin(), read.end(), [](const FoundArray& found) { return found.onCells; });
}

bool anyIsDouble(const std::vector<FoundArray>& arrays) {
  return std::any_of(arrays.begin(), arrays.end(), [](const FoundArray& found) {
    return found && found.array->GetDataType() == VTK_DOUBLE;
  });
}

std::vector<Buffer> uploadStartingArrays(Context& context, bool usesDouble, const FieldInput& input,
                                         const FieldSamples& samples,
                                         const equations::Conditions& conditions) {
  std::vector<Buffer> arrays(conditions.inputs.size());
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    const Input& read = conditions.inputs[n];
    if (read.kind == Input::Kind::Array && read.inInitialValues)
      arrays[n] =
          samples.upload(context, usesDouble, findArray(input.arrays(), {read.name}, "Conditions", 1, 1))
              .front();
  }
  return arrays;
}

void writeBalance(Frame& frame, const FieldInput& input, const std::string& name,
                  const std::vector<FieldReport>& components) {
  for (const FieldReport& report : components)
    frame.warnings.insert(frame.warnings.end(), report.warnings.begin(), report.warnings.end());
  if (name.empty()) return;
  vtkDataObject* output = frame.outputs[0];
  std::vector<double> totals;
  std::vector<double> fluxes;
  totals.reserve(components.size());
  for (const FieldReport& report : components) totals.push_back(report.total);
  std::vector<std::string> patches = input.patchNames();
  if (patches.empty()) patches.assign(sideNames.begin(), sideNames.end());
  for (std::size_t patch = 0; patch <= patches.size(); ++patch) {
    for (const FieldReport& report : components) fluxes.push_back(report.fluxes.entering[patch]);
  }
  setFieldNumbers(output, (name + "_Total").c_str(), totals);
  setFieldNumbers(output, (name + "_BoundaryFlux").c_str(), fluxes, int(patches.size()) + 1);
  setFieldTexts(output, "PatchNames", patches);
}

void makeActiveScalars(const ShownInput& output, const std::string& name, bool onCells) {
  for (vtkDataSet* block : output.blocks) {
    attributesOf(block, onCells)->SetActiveScalars(name.c_str());
    // ParaView would show the points' scalars first.
    if (onCells) block->GetPointData()->SetActiveScalars(nullptr);
  }
}

}  // namespace kinema
