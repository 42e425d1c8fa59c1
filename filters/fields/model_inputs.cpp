#include "filters/fields/model_inputs.h"

#include "core/error.h"
#include "vtkCellData.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {

using equations::Input;

std::vector<std::string> arrayNamesIn(vtkDataSet* data) {
  std::vector<std::string> names;
  for (vtkFieldData* arrays : std::array<vtkFieldData*, 2>{data->GetPointData(), data->GetCellData()}) {
    for (int n = 0; n < arrays->GetNumberOfArrays(); ++n) {
      if (const char* name = arrays->GetArrayName(n)) names.emplace_back(name);
    }
  }
  return names;
}

equations::Surroundings surroundingsOf(FieldInput& input, const GridOptions& options) {
  equations::Surroundings found{arrayNamesIn(input.arrays()), input.spacing(options)};
  found.patches = input.patchNames();
  found.patches.insert(found.patches.begin(), sideNames.begin(), sideNames.end());
  return found;
}

ModelArrays findModelArrays(vtkDataSet* data, const equations::Model& model, const ConditionsRequest& posed) {
  ModelArrays result;
  FoundArray firstStart;
  std::array<int, 2> readOn{};
  for (const FoundArray& found : posed.arraysIn(data)) {
    ++readOn[found.onCells ? 1 : 0];
    result.readsDouble |= anyIsDouble({found});
  }
  for (const Input& input : model.inputs) {
    const bool isReplaced = input.kind == Input::Kind::Start;
    if ((input.kind != Input::Kind::Array && !isReplaced) || !(input.inRates || input.inInitialValues))
      continue;
    const FoundArray found = isReplaced ? posed.arrayOfField(data, posed.conditions.indexOf(input.name))
                                        : findArray(data, {input.name}, "Equations", 1, 1);
    if (!found) continue;
    ++readOn[found.onCells ? 1 : 0];
    if (input.inRates) result.maps.push_back({{input.name}, "Equations"});
    result.readsDouble |= found.array->GetDataType() == VTK_DOUBLE;
    if (!input.startsAField && !isReplaced) continue;
    result.starts.push_back(found);
    if (!firstStart) firstStart = found;
    if (found.onCells != firstStart.onCells) {
      throw Error("The fields '", firstStart.name(), "' and '", input.name,
                  "' start from a point array and a cell array, and must share their samples. Apply Cell "
                  "Data To Point Data first.");
    }
  }
  result.onCells = firstStart ? firstStart.onCells : readOn[0] == 0 && readOn[1] > 0;
  result.readsArrays = readOn[0] + readOn[1] > 0;
  if (!result.readsArrays && !posed.conditions.fields.empty()) result.onCells = belongsOnCells(data, {});
  return result;
}

Buffer uploadModelInput(Context& context, bool usesDouble, vtkDataSet* data, const FieldSamples& samples,
                        const Input& input, int seed) {
  if (input.kind == Input::Kind::Array)
    return samples.upload(context, usesDouble, findArray(data, {input.name}, "Equations", 1, 1)).front();
  if (input.kind != Input::Kind::Random) return samples.uploadCoordinate(context, usesDouble, input.index);
  return samples.uploadRandom(context, usesDouble,
                              std::uint64_t(std::uint32_t(seed)) << 32U | std::uint32_t(input.index),
                              FieldSamples::floatBits);
}

}  // namespace kinema
