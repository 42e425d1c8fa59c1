#include "filters/arrays/ranges.h"

#include <algorithm>
#include <cmath>

#include "vtkDoubleArray.h"
#include "vtkFloatArray.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkNew.h"
#include "vtkShortArray.h"
#include "vtkUnsignedCharArray.h"
#include "vtkVersionMacros.h"

namespace kinema {
namespace {

/// Answers range queries from the noted ranges. It has no VTK class name of its own, so writers, wrappers and
/// NewInstance take it for the plain array.
template <class Plain>
class RangedArray final : public Plain {
public:
  RangedArray() { this->InitializeObjectBase(); }

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 2, 0)
private:
  using Ghosts = const unsigned char*;
  using Plain::ComputeFiniteScalarRange;
  using Plain::ComputeFiniteVectorRange;
  using Plain::ComputeScalarRange;
  using Plain::ComputeVectorRange;

  // The noted ranges count every tuple, so they are no use where ghosts must be left out.
  bool ComputeScalarRange(double* ranges, Ghosts ghosts, unsigned char skipped) override {
    return (ghosts == nullptr && recall(Plain::PER_COMPONENT(), ranges)) ||
           Plain::ComputeScalarRange(ranges, ghosts, skipped);
  }
  bool ComputeFiniteScalarRange(double* ranges, Ghosts ghosts, unsigned char skipped) override {
    return (ghosts == nullptr && recall(Plain::PER_FINITE_COMPONENT(), ranges)) ||
           Plain::ComputeFiniteScalarRange(ranges, ghosts, skipped);
  }
  bool ComputeVectorRange(double* range, Ghosts ghosts, unsigned char skipped) override {
    return (ghosts == nullptr && recall(Plain::L2_NORM_RANGE(), range)) ||
           Plain::ComputeVectorRange(range, ghosts, skipped);
  }
  bool ComputeFiniteVectorRange(double* range, Ghosts ghosts, unsigned char skipped) override {
    return (ghosts == nullptr && recall(Plain::L2_NORM_FINITE_RANGE(), range)) ||
           Plain::ComputeFiniteVectorRange(range, ghosts, skipped);
  }

  // VTK removes the keys when the array is modified.
  bool recall(vtkInformationInformationVectorKey* key, double* ranges) {
    vtkInformationVector* each = this->GetInformation()->Get(key);
    const int components = this->GetNumberOfComponents();
    if (each == nullptr || each->GetNumberOfInformationObjects() != components) return false;
    for (int n = 0; n < components; ++n)
      each->GetInformationObject(n)->Get(Plain::COMPONENT_RANGE(), ranges + 2 * n);
    return true;
  }
  bool recall(vtkInformationDoubleVectorKey* key, double* range) {
    if (this->GetInformation()->Has(key) == 0) return false;
    this->GetInformation()->Get(key, range);
    return true;
  }
#endif
};

}  // namespace

template <class Value>
vtkSmartPointer<vtkAOSDataArrayTemplate<Value>> newRangedArray() {
  using Real = std::conditional_t<std::is_same_v<Value, float>, vtkFloatArray, vtkDoubleArray>;
  using Whole = std::conditional_t<sizeof(Value) == 1, vtkUnsignedCharArray, vtkShortArray>;
  using Plain = std::conditional_t<std::is_floating_point_v<Value>, Real, Whole>;
  return vtkSmartPointer<vtkAOSDataArrayTemplate<Value>>::Take(new RangedArray<Plain>);
}

template vtkSmartPointer<vtkAOSDataArrayTemplate<float>> newRangedArray();
template vtkSmartPointer<vtkAOSDataArrayTemplate<double>> newRangedArray();
template vtkSmartPointer<vtkAOSDataArrayTemplate<std::uint8_t>> newRangedArray();
template vtkSmartPointer<vtkAOSDataArrayTemplate<std::int16_t>> newRangedArray();

void noteRanges(vtkDataArray* array, const std::vector<Range>& ranges) {
  const auto isBounded = [](const Range& range) {
    return std::isfinite(range[0]) && std::isfinite(range[1]);
  };
  if (!std::all_of(ranges.begin(), ranges.end(), isBounded)) return;
  const int components = array->GetNumberOfComponents();
  vtkInformation* cache = array->GetInformation();
  for (auto* key : {vtkAbstractArray::PER_COMPONENT(), vtkAbstractArray::PER_FINITE_COMPONENT()}) {
    const vtkNew<vtkInformationVector> each;
    each->SetNumberOfInformationObjects(components);
    for (int n = 0; n < components; ++n) {
      each->GetInformationObject(n)->Set(vtkDataArray::COMPONENT_RANGE(), ranges[n].data(), 2);
    }
    cache->Set(key, each);
  }
  if (components == 1) return;
  cache->Set(vtkDataArray::L2_NORM_RANGE(), ranges.back().data(), 2);
  cache->Set(vtkDataArray::L2_NORM_FINITE_RANGE(), ranges.back().data(), 2);
}

}  // namespace kinema
