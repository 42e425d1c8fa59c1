#include "filters/mesh/mesh_prototype.h"

#include "filters/arrays/attributes.h"
#include "filters/grid/piece_description.h"
#include "vtkDataArray.h"
#include "vtkDataSetAttributes.h"
#include "vtkImageData.h"
#include "vtkNew.h"
#include "vtksys/SystemTools.hxx"

namespace kinema {
namespace {

void addArray(vtkDataSetAttributes* attributes, vtkAbstractArray* array, int attribute) {
  const int index = attributes->AddArray(array);
  if (attribute >= 0 && attributes->GetAbstractAttribute(attribute) == nullptr)
    attributes->SetActiveAttribute(index, attribute);
}

/// Blanked cells are no part of a mesh, so its ghost array marks nothing.
void addNewArrays(vtkDataSetAttributes* from, vtkDataSetAttributes* to) {
  for (int n = 0; n < from->GetNumberOfArrays(); ++n) {
    const std::string name = textOf(from->GetArrayName(n));
    if (name != vtkDataSetAttributes::GhostArrayName() && to->HasArray(name.c_str()) == 0)
      addArray(to, from->GetAbstractArray(n), from->IsArrayAnAttribute(n));
  }
}

}  // namespace

vtkSmartPointer<vtkDataSet> prototypeOf(Ranks& ranks, const MeshBlocks& blocks) {
  const vtkNew<vtkImageData> own;
  for (const MeshBlock& block : blocks.domain) {
    for (const bool onCells : {false, true})
      addNewArrays(attributesOf(block.data, onCells), attributesOf(own, onCells));
  }
  const auto prototype = vtkSmartPointer<vtkImageData>::New();
  prototype->SetDimensions(1, 1, 1);
  for (const ArrayDescription& description : arraysOfAll(describePieces(ranks, own))) {
    const vtkSmartPointer<vtkAbstractArray> array = description.makeArray();
    array->SetNumberOfTuples(1);
    addArray(attributesOf(prototype, description.onCells), array, description.attribute);
  }
  return prototype;
}

ArraySelection selectionOf(const FoundArray& found) {
  return {found.name(), found.onCells ? 1 : 0, found.name().empty() ? vtkDataSetAttributes::SCALARS : -1};
}

bool isNumbering(const vtkDataArray* array) {
  const std::string name =
      textOf(const_cast<vtkDataArray*>(array)->GetName());  // VTK's getters are not const
  const auto endsWith = [&](const char* end) { return vtksys::SystemTools::StringEndsWith(name, end); };
  return array->GetDataType() == VTK_ID_TYPE || endsWith("Id") || endsWith("Ids") ||
         name == "STLSolidLabeling";
}

}  // namespace kinema
