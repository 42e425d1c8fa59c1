// What typed equations read from a dataset.
#pragma once

#include "core/device.h"
#include "equations/model.h"
#include "filters/arrays/array_selection.h"
#include "filters/fields/posed_conditions.h"

namespace kinema {

equations::Surroundings surroundingsOf(vtkDataSet* grid, const GridShape& shape, const GridOptions& options);

struct ModelArrays {
  /// The fields are on points or cells as their initial arrays are. With no initial array, they are on cells
  /// if every array that is read is.
  bool onCells = false;
  bool readsDouble = false;
  std::vector<FoundArray> starts;
  /// The arrays that the rates read, in the model's order.
  std::vector<MapSelection> maps;
};

/// Throws Error if an array has the wrong form.
ModelArrays findModelArrays(vtkDataSet* grid, const equations::Model& model, const ConditionsRequest& posed);

/// The values of one of a model's inputs at the layout's samples.
template <class Real>
Buffer uploadModelInput(Context& context, vtkDataSet* grid, const GridShape& shape, const GridLayout& layout,
                        const equations::Input& input, int seed);

}  // namespace kinema
