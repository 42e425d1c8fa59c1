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

std::vector<FoundArray> ConditionsRequest::arraysIn(vtkDataSet* grid) const {
  std::vector<FoundArray> arrays;
  for (const Input& input : conditions.inputs) {
    if (input.kind == Input::Kind::Array && (input.inRates || input.inInitialValues))
      arrays.push_back(findArray(grid, {input.name}, "Conditions", 1, 1));
  }
  if (capacityArray.isSet()) arrays.push_back(findArray(grid, capacityArray, "CapacityArray", 1, 1));
  return arrays;
}

FoundArray ConditionsRequest::arrayOfField(vtkDataSet* grid, int field) const {
  const char* name = conditions.fields[field].c_str();
  if (grid->GetPointData()->HasArray(name) == 0 && grid->GetCellData()->HasArray(name) == 0) return {};
  return findArray(grid, {name}, "Conditions", 1, 1);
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

BalanceSetup ConditionsRequest::setupFor(const GridShape& shape, const GridLayout& layout,
                                         const std::vector<int>& fields, int firstMap) const {
  BalanceSetup setup{conditions, placementIn(shape, layout), capacity, startTime, firstMap};
  if (capacityArray.isSet()) setup.capacityMap = firstMap + int(conditions.arraysOfLines().size());
  std::vector<Condition>& lines = setup.conditions.lines;
  const auto isAnothers = [&](const Condition& line) {
    return std::count(fields.begin(), fields.end(), line.field) == 0;
  };
  lines.erase(std::remove_if(lines.begin(), lines.end(), isAnothers), lines.end());
  return setup;
}

GridPlacement placementIn(const GridShape& shape, const GridLayout& layout) {
  GridPlacement placement{{shape.firstPoint[0], shape.firstPoint[1], shape.firstPoint[2]}};
  placement.depth = layout.depth;
  for (const GridShape::IndexAxis& source : shape.axes) {
    const Vec3d step = source.spacing * Vec3d{source.direction[0], source.direction[1], source.direction[2]};
    if (source.samples(layout.onCells) == 1 && source.points > 1) placement.origin += 0.5 * step;
    for (int a = 0; a < 3; ++a) {
      if (layout.grid.axes[a].worldAxis != source.worldAxis) continue;
      placement.step[a] = step;
      for (int side = 0; side < 2; ++side) placement.patch[a][side] = layout.userFace[a][side];
    }
  }
  return placement;
}

void closeFixedFaces(Grid& grid) {
  for (Axis& axis : grid.axes)
    std::replace(axis.faces.begin(), axis.faces.end(), Boundary::FixedValue, Boundary::ZeroGradient);
}

bool belongsOnCells(vtkDataSet* grid, const std::vector<FoundArray>& read) {
  if (read.empty())
    return grid->GetPointData()->GetNumberOfArrays() == 0 &&
           firstArray(grid, [](const auto&) { return true; });
  return std::all_of(read.begin(), read.end(), [](const FoundArray& found) { return found.onCells; });
}

bool anyIsDouble(const std::vector<FoundArray>& arrays) {
  return std::any_of(arrays.begin(), arrays.end(), [](const FoundArray& found) {
    return found && found.array->GetDataType() == VTK_DOUBLE;
  });
}

template <class Real>
std::vector<Buffer> uploadStartingArrays(Context& context, vtkDataSet* grid, const GridShape& shape,
                                         const GridLayout& layout, const equations::Conditions& conditions) {
  std::vector<Buffer> arrays(conditions.inputs.size());
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    const Input& input = conditions.inputs[n];
    if (input.kind == Input::Kind::Array && input.inInitialValues)
      arrays[n] =
          uploadSamples<Real>(context, shape, layout, findArray(grid, {input.name}, "Conditions", 1, 1))
              .front();
  }
  return arrays;
}

template std::vector<Buffer> uploadStartingArrays<float>(Context&, vtkDataSet*, const GridShape&,
                                                         const GridLayout&, const equations::Conditions&);
template std::vector<Buffer> uploadStartingArrays<double>(Context&, vtkDataSet*, const GridShape&,
                                                          const GridLayout&, const equations::Conditions&);

void writeBalance(Frame& frame, const std::string& name, const std::vector<FieldReport>& components) {
  for (const FieldReport& report : components)
    frame.warnings.insert(frame.warnings.end(), report.warnings.begin(), report.warnings.end());
  if (name.empty()) return;
  vtkDataObject* output = frame.outputs[0];
  std::vector<double> totals;
  std::vector<double> fluxes;
  totals.reserve(components.size());
  for (const FieldReport& report : components) totals.push_back(report.total);
  for (int patch = 0; patch <= gridPatchCount; ++patch) {
    for (const FieldReport& report : components) fluxes.push_back(report.fluxes.entering[patch]);
  }
  setFieldNumbers(output, (name + "_Total").c_str(), totals);
  setFieldNumbers(output, (name + "_BoundaryFlux").c_str(), fluxes, gridPatchCount + 1);
  setFieldTexts(output, "PatchNames", {sideNames.begin(), sideNames.end()});
}

void makeActiveScalars(const ShownGrid& output, const std::string& name, bool onCells) {
  if (output.piece == nullptr) return;
  attributesOf(output.piece, onCells)->SetActiveScalars(name.c_str());
  // ParaView would show the points' scalars first.
  if (onCells) output.piece->GetPointData()->SetActiveScalars(nullptr);
}

}  // namespace kinema
