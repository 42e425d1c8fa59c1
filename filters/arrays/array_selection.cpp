#include "filters/arrays/array_selection.h"

#include <algorithm>
#include <cctype>

#include "core/error.h"
#include "filters/arrays/attributes.h"
#include "vtkCellData.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

constexpr int mostArraysListed = 12;

std::string countComponents(int count) {
  return concat(count, count == 1 ? " component" : " components");
}

}  // namespace

std::string FoundArray::name() const {
  return textOf(array->GetName());
}

std::string FoundArray::suggestion() const {
  return array == nullptr ? "0 None" : concat(onCells ? 1 : 0, " ", name());
}

FoundArray findArray(vtkDataSet* data, const ArraySelection& selection, const char* property, int fewest,
                     int most) {
  const bool cellsFirst = selection.association == vtkDataObject::FIELD_ASSOCIATION_CELLS;
  for (const bool onCells : {cellsFirst, !cellsFirst}) {
    vtkDataSetAttributes* attributes = attributesOf(data, onCells);
    const bool byAttribute =
        selection.attribute >= 0 && selection.attribute < vtkDataSetAttributes::NUM_ATTRIBUTES;
    vtkAbstractArray* any = byAttribute ? attributes->GetAbstractAttribute(selection.attribute)
                                        : attributes->GetAbstractArray(selection.name.c_str());
    if (any == nullptr) continue;
    const std::string subject = concat(property, " names '", selection.name, "', which ");
    auto* array = vtkDataArray::SafeDownCast(any);
    if (array == nullptr) throw Error("", subject, "does not hold numbers. Choose a numeric array.");
    const int components = array->GetNumberOfComponents();
    if (components < fewest || components > most) {
      throw Error("", subject, "has ", countComponents(components), ". Choose an array with ",
                  fewest == most ? "" : concat(fewest, " or "), countComponents(most), ".");
    }
    const vtkIdType expected = onCells ? data->GetNumberOfCells() : data->GetNumberOfPoints();
    if (array->GetNumberOfTuples() != expected && !isDistributedArray(array)) {
      throw Error("", subject, "has ", array->GetNumberOfTuples(), " values for ", expected,
                  onCells ? " cells" : " points", ". Check that the file is complete.");
    }
    return {array, onCells};
  }
  throw Error(property, " names '", selection.name, "', but the input has no such array. ", listArrays(data));
}

FoundArray firstArray(vtkDataSet* data, const std::function<bool(const FoundArray&)>& accept) {
  for (const bool onCells : {false, true}) {
    vtkDataSetAttributes* attributes = attributesOf(data, onCells);
    for (int index = 0; index < attributes->GetNumberOfArrays(); ++index) {
      const FoundArray found{attributes->GetArray(index), onCells};
      if (found && !found.name().empty() && accept(found)) return found;
    }
  }
  return {};
}

bool hasName(const FoundArray& found, const std::string& lowerCaseName) {
  std::string name = found.name();
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char c) { return std::tolower(c); });
  return name == lowerCaseName;
}

std::string listArrays(vtkDataSet* data) {
  std::string names;
  int count = 0;
  const bool cutShort = bool(firstArray(data, [&](const FoundArray& found) {
    if (found.name() == vtkDataSetAttributes::GhostArrayName()) return false;
    if (count == mostArraysListed) return true;
    names += concat(count++ == 0 ? "'" : ", '", found.name(), "'");
    return false;
  }));
  if (count == 0) return "It has no named numeric arrays: add one, with the Calculator for example.";
  return concat("Choose from ", names, cutShort ? " and more." : ".");
}

VectorSource findVelocity(vtkDataSet* data, const VectorSelection& selection) {
  VectorSource source;
  if (selection.isSeparate()) {
    const std::array properties{"VelocityX", "VelocityY", "VelocityZ"};
    for (int axis = 0; axis < 3; ++axis) {
      if (!selection.components[axis].isSet()) continue;
      const FoundArray found = findArray(data, selection.components[axis], properties[axis], 1, 1);
      source.components[axis] = {found, 0};
      source.label += concat(source.label.empty() ? "'" : ", '", found.name(), "'");
    }
  } else if (selection.whole.isSet()) {
    const FoundArray found = findArray(data, selection.whole, "Velocity", 2, 3);
    for (int axis = 0; axis < found.array->GetNumberOfComponents(); ++axis)
      source.components[axis] = {found, axis};
    source.label = concat("'", found.name(), "'");
  }
  return source;
}

}  // namespace kinema
