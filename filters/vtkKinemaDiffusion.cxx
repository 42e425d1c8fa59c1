#include "vtkKinemaDiffusion.h"

#include <algorithm>

#include "bridge/array_selection.h"
#include "bridge/grid_layout.h"
#include "bridge/settings.h"
#include "math/pointwise.h"
#include "vtkDataArray.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaDiffusion);

namespace {

/// The mean of the values that are above 0 and no fill value, judged from a spread of them.
double typicalFactor(vtkDataArray* factors) {
  constexpr vtkIdType mostSamples = 65521;
  double sum = 0;
  double count = 0;
  for (vtkIdType i = 0; i < factors->GetNumberOfTuples();
       i += factors->GetNumberOfTuples() / mostSamples + 1) {
    const double factor = factors->GetComponent(i, 0);
    if (!(factor > 0 && factor < kinema::smallestFillValue)) continue;
    sum += factor;
    ++count;
  }
  return count > 0 ? sum / count : 1;
}

}  // namespace

double vtkKinemaDiffusion::SuggestDuration(vtkDataObject* input) {
  vtkDataSet* grid = kinema::gridIn(input);
  double spread = 0;
  for (const kinema::Axis& axis :
       kinema::GridLayout(kinema::GridShape(grid), false, this->GetGridOptions()).grid.axes) {
    if (axis.size > 1) spread = std::max(spread, axis.unitLength * std::max(1.0, axis.size / 20.0));
  }
  double diffusivity = this->GetLargestDiffusivity();
  if (const kinema::ArraySelection& factors = this->GetSelection(DIFFUSIVITY_ARRAY); factors.isSet()) {
    diffusivity *= typicalFactor(kinema::findArray(grid, factors, "DiffusivityArray", 1, 1).array);
  }
  return diffusivity > 0 ? kinema::roundedEstimate(spread * spread / (2 * diffusivity)) : 1;
}
