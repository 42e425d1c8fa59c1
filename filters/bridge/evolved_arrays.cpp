#include "bridge/evolved_arrays.h"

#include "bridge/arrays.h"
#include "bridge/twins.h"
#include "math/pointwise.h"
#include "runtime/error.h"
#include "solvers/back_end.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

template <class Real>
TwinKey keyOf(Device& device, vtkDataArray* array) {
  return {&device, {array}, concat("components ", sizeof(Real))};
}

}  // namespace

FoundArray defaultScalars(vtkDataSet* grid, const std::function<bool(const vtkDataArray*)>& isTaken) {
  for (const FoundArray active : {FoundArray{grid->GetPointData()->GetScalars(), false},
                                  FoundArray{grid->GetCellData()->GetScalars(), true}}) {
    if (active && !isTaken(active.array)) return active;
  }
  return firstArray(grid, [&](const FoundArray& found) {
    return found.array->GetNumberOfComponents() == 1 && !isTaken(found.array);
  });
}

EvolvedArray::EvolvedArray(const FoundArray& found) : name_(found.name()), onCells_(found.onCells) {
  for (int component = 0; component < found.array->GetNumberOfComponents(); ++component) {
    const char* name = found.array->GetComponentName(component);
    componentNames_.emplace_back(name != nullptr ? name : "");
  }
}

template <class Real>
std::vector<Buffer> EvolvedArray::upload(Device& device, vtkDataArray* array, vtkMTimeType upstreamEditTime) {
  return twinOf(keyOf<Real>(device, array), upstreamEditTime,
                [&] { return uploadComponents<Real>(device, array); });
}

template <class Real>
void EvolvedArray::deliver(Context& context, const Grid& grid, const Buffer* planes,
                           vtkDataSet* output) const {
  Device& device = context.device();
  const Buffer tuples = components() == 1 ? planes[0] : device.allocate<Real>(grid.count() * components());
  for (int n = 0; n < components() && components() > 1; ++n) {
    run(context, Interleave<Real>{{{grid.storedLattice(), tuples.as<Real>() + n}, planes[n].as<Real>()},
                                  components()});
  }
  std::optional<std::array<double, 2>> range;
  if (components() == 1) {
    const auto found = survey(
        context, SurveyValues<Real, false>{grid.storedLattice(), tuples.as<Real>(), nullptr, infinity<Real>});
    if (found[3] == 0) range = {-found[1], found[0]};
  }
  const auto array =
      wrapBuffer<Real>(device.download(tuples), components(), name_.empty() ? nullptr : name_.c_str(), range);
  for (int n = 0; n < components(); ++n) {
    if (!componentNames_[n].empty()) array->SetComponentName(n, componentNames_[n].c_str());
  }
  // An array of the same name is replaced where it stands, so it stays the active scalars if it was.
  vtkDataSetAttributes* attributes =
      output->GetAttributes(onCells_ ? vtkDataObject::CELL : vtkDataObject::POINT);
  if (name_.empty()) {
    attributes->SetScalars(array);
  } else {
    attributes->AddArray(array);
  }
  if (device.isGpu()) keepTwin(keyOf<Real>(device, array), {planes, planes + components()});
}

template std::vector<Buffer> EvolvedArray::upload<float>(Device&, vtkDataArray*, vtkMTimeType);
template std::vector<Buffer> EvolvedArray::upload<double>(Device&, vtkDataArray*, vtkMTimeType);
template void EvolvedArray::deliver<float>(Context&, const Grid&, const Buffer*, vtkDataSet*) const;
template void EvolvedArray::deliver<double>(Context&, const Grid&, const Buffer*, vtkDataSet*) const;

}  // namespace kinema
