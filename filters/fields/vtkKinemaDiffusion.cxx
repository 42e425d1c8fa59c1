#include "vtkKinemaDiffusion.h"

#include <algorithm>

#include "filters/arrays/settings.h"
#include "filters/fields/field_input.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaDiffusion);

double vtkKinemaDiffusion::SuggestDuration(vtkDataObject* input) {
  const std::unique_ptr<kinema::FieldInput> fields = this->Inspect(input, nullptr);
  const kinema::GridOptions options = this->GetGridOptions();
  const double spread = fields->visibleLength(options);
  const auto typicalOf = [&](int index, const char* property) {
    const kinema::ArraySelection& factors = this->GetSelection(index);
    return factors.isSet()
               ? fields->typicalValueOf(kinema::findArray(fields->arrays(), factors, property, 1, 1), options)
               : 1;
  };
  const double* anisotropy = this->GetAnisotropy();
  const double diffusivity = this->GetLargestDiffusivity() *
                             typicalOf(DIFFUSIVITY_ARRAY, "DiffusivityArray") *
                             *std::max_element(anisotropy, anisotropy + 3) /
                             (this->GetCapacity() * typicalOf(CAPACITY_ARRAY, "CapacityArray"));
  return diffusivity > 0 ? kinema::roundedEstimate(spread * spread / (2 * diffusivity)) : 1;
}
