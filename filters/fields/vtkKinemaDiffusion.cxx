#include "vtkKinemaDiffusion.h"

#include <algorithm>

#include "filters/arrays/settings.h"
#include "filters/grid/sample_reader.h"
#include "filters/pipeline/input_series.h"
#include "grid/kernels/pointwise.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaDiffusion);

namespace {

/// The mean of the positive values that are not fill values, estimated from evenly spaced samples.
double typicalFactor(kinema::Ranks& ranks, const kinema::GridShape& shape,
                     const kinema::FoundArray& factors) {
  constexpr std::int64_t mostSamples = 65521;
  kinema::GridLayout layout(shape, factors.onCells, {});
  const std::int64_t samples = layout.grid.count();
  layout.distribute(ranks, 1);
  const kinema::SampleReader reader(shape, layout, factors, 0);
  double sum = 0;
  double count = 0;
  for (std::int64_t i = 0; i < samples; i += samples / mostSamples + 1) {
    kinema::forEachOwnedRun(ranks, layout, i, 1, [&](std::int64_t index, int) {
      double factor = 0;
      reader.read(index, 1, &factor);
      if (!(factor > 0 && factor < kinema::smallestFillValue)) return;
      sum += factor;
      ++count;
    });
  }
  count = ranks.sum(count);
  return count > 0 ? ranks.sum(sum) / count : 1;
}

}  // namespace

double vtkKinemaDiffusion::SuggestDuration(vtkDataObject* input) {
  vtkDataSet* grid = kinema::gridIn(input);
  double spread = 0;
  for (const kinema::Axis& axis :
       kinema::GridLayout(kinema::GridShape(grid), false, this->GetGridOptions()).grid.axes) {
    if (axis.size > 1) spread = std::max(spread, axis.unitLength * std::max(1.0, axis.size / 20.0));
  }
  const auto typicalOf = [&](int index, const char* property) {
    const kinema::ArraySelection& factors = this->GetSelection(index);
    return factors.isSet() ? typicalFactor(this->Input().ranks(), kinema::GridShape(grid),
                                           kinema::findArray(grid, factors, property, 1, 1))
                           : 1;
  };
  const double* anisotropy = this->GetAnisotropy();
  const double diffusivity = this->GetLargestDiffusivity() *
                             typicalOf(DIFFUSIVITY_ARRAY, "DiffusivityArray") *
                             *std::max_element(anisotropy, anisotropy + 3) /
                             (this->GetCapacity() * typicalOf(CAPACITY_ARRAY, "CapacityArray"));
  return diffusivity > 0 ? kinema::roundedEstimate(spread * spread / (2 * diffusivity)) : 1;
}
