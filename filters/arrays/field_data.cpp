#include "filters/arrays/field_data.h"

#include "core/device.h"
#include "core/error.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "vtkDataSet.h"
#include "vtkDoubleArray.h"
#include "vtkFieldData.h"
#include "vtkNew.h"
#include "vtkStringArray.h"
#include "vtkTypeInt64Array.h"

namespace kinema {
namespace {

/// Adds the array to a composite, where scripts look, and to its blocks, where ParaView's panels look.
void attach(vtkDataObject* data, const char* name, vtkAbstractArray* array) {
  array->SetName(name);
  data->GetFieldData()->AddArray(array);
  for (vtkDataSet* block : blocksOf(data)) block->GetFieldData()->AddArray(array);
}

}  // namespace

void setFieldText(vtkDataObject* data, const char* name, const std::string& text) {
  setFieldTexts(data, name, {text});
}

void setFieldCount(vtkDataObject* data, const char* name, std::int64_t count) {
  setFieldCounts(data, name, {count});
}

void setFieldTexts(vtkDataObject* data, const char* name, const std::vector<std::string>& texts) {
  const vtkNew<vtkStringArray> array;
  for (const std::string& text : texts) array->InsertNextValue(text);
  attach(data, name, array);
}

void setFieldCounts(vtkDataObject* data, const char* name, const std::vector<std::int64_t>& counts) {
  const vtkNew<vtkTypeInt64Array> array;
  for (const std::int64_t count : counts) array->InsertNextValue(count);
  attach(data, name, array);
}

void setFieldNumbers(vtkDataObject* data, const char* name, const std::vector<double>& values, int tuples) {
  const vtkNew<vtkDoubleArray> array;
  array->SetNumberOfComponents(int(values.size()) / tuples);
  for (const double value : values) array->InsertNextValue(value);
  attach(data, name, array);
}

void setFieldDevice(vtkDataObject* data, Device& device, const std::string& description) {
  setFieldText(data, "KinemaDevice", description);
  setFieldCount(data, "KinemaMemory", std::int64_t(toMebibytes(device.pool().usedBytes())));
}

std::string fieldText(vtkDataObject* data, const char* name) {
  if (data == nullptr || data->GetFieldData() == nullptr) return "";
  auto* array = vtkStringArray::SafeDownCast(data->GetFieldData()->GetAbstractArray(name));
  return array != nullptr && array->GetNumberOfValues() > 0 ? array->GetValue(0) : "";
}

double fieldNumber(vtkDataObject* data, const char* name) {
  if (data == nullptr || data->GetFieldData() == nullptr) return 0;
  vtkDataArray* array = data->GetFieldData()->GetArray(name);
  return array != nullptr && array->GetNumberOfValues() > 0 ? array->GetComponent(0, 0) : 0;
}

void requireNoUpstreamError(vtkDataObject* input) {
  const std::string error = fieldText(input, "KinemaError");
  if (!error.empty()) throw Error("A filter upstream failed: ", error);
}

void passFieldData(vtkDataObject* input, vtkDataObject* output) {
  const vtkNew<vtkFieldData> passed;
  vtkFieldData* source = input->GetFieldData();
  for (int index = 0; source != nullptr && index < source->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = source->GetAbstractArray(index);
    const std::string name = textOf(array->GetName());
    if (name.rfind("Kinema", 0) != 0 && name != "TimeValue") passed->AddArray(array);
  }
  output->SetFieldData(passed);
}

}  // namespace kinema
