#include "filters/arrays/composite.h"

#include "filters/arrays/field_data.h"
#include "vtkCompositeDataIterator.h"
#include "vtkCompositeDataSet.h"
#include "vtkDataSet.h"
#include "vtkDoubleArray.h"
#include "vtkFieldData.h"
#include "vtkNew.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

void copyShallowly(vtkDataObject* source, vtkDataObject* target) {
  auto* composite = vtkCompositeDataSet::SafeDownCast(source);
  auto* copy = vtkCompositeDataSet::SafeDownCast(target);
  if (composite == nullptr || copy == nullptr) return target->ShallowCopy(source);
  copy->CopyStructure(composite);
  copy->GetFieldData()->ShallowCopy(composite->GetFieldData());
  const auto block = vtk::TakeSmartPointer(composite->NewIterator());
  for (block->InitTraversal(); block->IsDoneWithTraversal() == 0; block->GoToNextItem()) {
    copy->SetDataSet(block, snapshot(block->GetCurrentDataObject()));
  }
}

}  // namespace

std::vector<vtkDataSet*> blocksOf(vtkDataObject* data) {
  if (auto* plain = vtkDataSet::SafeDownCast(data)) return {plain};
  std::vector<vtkDataSet*> blocks;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data)) {
    if (block->GetNumberOfPoints() > 0) blocks.push_back(block);
  }
  return blocks;
}

bool isEmpty(vtkDataObject* data) {
  return data->GetNumberOfElements(vtkDataObject::POINT) + data->GetNumberOfElements(vtkDataObject::ROW) == 0;
}

void makeEmpty(vtkDataObject* data) {
  data->Initialize();
  // VTK's own filters crash on a rectilinear grid that has no coordinate arrays.
  if (auto* grid = vtkRectilinearGrid::SafeDownCast(data)) {
    grid->SetXCoordinates(vtkNew<vtkDoubleArray>());
    grid->SetYCoordinates(vtkNew<vtkDoubleArray>());
    grid->SetZCoordinates(vtkNew<vtkDoubleArray>());
  }
}

vtkSmartPointer<vtkDataObject> snapshot(vtkDataObject* data) {
  auto copy = vtk::TakeSmartPointer(data->NewInstance());
  copyShallowly(data, copy);
  return copy;
}

std::vector<vtkDataSet*> passBlocks(vtkDataObject* input, vtkDataObject* output) {
  copyShallowly(input, output);
  passFieldData(input, output);
  if (isEmpty(output)) return {};
  std::vector<vtkDataSet*> blocks = blocksOf(output);
  for (vtkDataSet* block : blocks) passFieldData(block, block);
  return blocks;
}

vtkDataSet* passOnlyBlock(vtkDataObject* input, vtkDataObject* output) {
  const std::vector<vtkDataSet*> blocks = passBlocks(input, output);
  return blocks.empty() ? nullptr : blocks.front();
}

}  // namespace kinema
