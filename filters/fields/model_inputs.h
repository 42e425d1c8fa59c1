// What typed equations read from a dataset.
#pragma once

#include "core/device.h"
#include "equations/model.h"
#include "filters/arrays/array_selection.h"
#include "filters/fields/posed_conditions.h"

namespace kinema {

std::vector<std::string> arrayNamesIn(vtkDataSet* data);
/// Collective.
equations::Surroundings surroundingsOf(FieldInput& input, const GridOptions& options);

struct ModelArrays {
  /// The fields are on points or cells as their initial arrays are. With no initial array, they are on cells
  /// if every array that is read is.
  bool onCells = false;
  bool readsArrays = false;
  bool readsDouble = false;
  std::vector<FoundArray> starts;
  /// The arrays that the rates read, in the model's order.
  std::vector<MapSelection> maps;
};

/// Throws Error if an array has the wrong form.
ModelArrays findModelArrays(vtkDataSet* data, const equations::Model& model, const ConditionsRequest& posed);

/// Collective. The values of one of a model's inputs at the samples. `data` is FieldInput::arrays.
Buffer uploadModelInput(Context& context, bool usesDouble, vtkDataSet* data, const FieldSamples& samples,
                        const equations::Input& input, int seed);

}  // namespace kinema
