#include "filters/arrays/attributes.h"

#include "core/error.h"
#include "vtkDataSet.h"
#include "vtkFieldData.h"
#include "vtkIdList.h"
#include "vtkInformation.h"
#include "vtkInformationObjectBaseKey.h"

namespace kinema {

vtkDataSetAttributes* attributesOf(vtkDataSet* data, bool onCells) {
  return data->GetAttributes(onCells ? vtkDataObject::CELL : vtkDataObject::POINT);
}

vtkInformationObjectBaseKey* distributionKey() {
  static auto* key = new vtkInformationObjectBaseKey("DISTRIBUTION", "Kinema");  // VTK deletes its keys
  return key;
}

bool isDistributedArray(vtkAbstractArray* array) {
  return array->HasInformation() && array->GetInformation()->Has(distributionKey()) != 0;
}

void requireWholeArrays(vtkFieldData* arrays, std::int64_t count, const char* items) {
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    if (array->GetNumberOfTuples() >= count) continue;
    throw Error("The array '", textOf(array->GetName()), "' has ", array->GetNumberOfTuples(), " values for ",
                count, " ", items, ". Fix it upstream, or leave it out with Pass Arrays.");
  }
}

vtkSmartPointer<vtkAbstractArray> tuplesOf(vtkAbstractArray* array, vtkIdList* ids) {
  auto chosen = vtk::TakeSmartPointer(vtkAbstractArray::CreateArray(array->GetDataType()));
  chosen->SetName(array->GetName());
  chosen->SetNumberOfComponents(array->GetNumberOfComponents());
  chosen->CopyComponentNames(array);
  chosen->SetNumberOfTuples(ids->GetNumberOfIds());
  array->GetTuples(ids, chosen);
  return chosen;
}

double tupleBytesOf(vtkFieldData* arrays) {
  double bytes = 0;
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    bytes += double(array->GetNumberOfComponents()) * array->GetDataTypeSize();
    if (array->GetDataType() == VTK_STRING && array->GetNumberOfTuples() > 0)
      bytes += double(array->GetDataSize()) / double(array->GetNumberOfTuples());
  }
  return bytes;
}

}  // namespace kinema
