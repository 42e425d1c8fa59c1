#include "first_look.h"

#include <string>

#include "vtkBoundingBox.h"
#include "vtkDataObject.h"
#include "vtkDataSetAttributes.h"
#include "vtkPVArrayInformation.h"
#include "vtkPVDataInformation.h"
#include "vtkPVDataSetAttributesInformation.h"
#include "vtkPVRenderViewSettings.h"
#include "vtkPVXMLElement.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMSourceProxy.h"

namespace {

constexpr const char* postponed = "KinemaFirstLookPostponed";

vtkSMSourceProxy* filterOf(vtkSMProxy* display) {
  return vtkSMSourceProxy::SafeDownCast(vtkSMPropertyHelper(display, "Input").GetAsProxy());
}

bool hasFailed(vtkSMProxy* filter) {
  return vtkSMPropertyHelper(filter, "DeviceInUse").GetAsVariant(0).ToString().empty();
}

std::string preferredArray(vtkSMProxy* filter, vtkPVXMLElement* hint) {
  const char* property = hint->GetAttribute("array_property");
  if (property == nullptr) return hint->GetAttributeOrEmpty("array");
  const vtkSMPropertyHelper names(filter, property);
  if (filter->GetProperty(property)->GetRepeatable() == 0) return names.GetInputArrayNameToProcess();
  return names.GetNumberOfElements() > 0 ? names.GetAsString(0) : "";
}

/// Colours by the array of this name, else by the active scalars.
void colour(vtkSMProxy* display, vtkPVDataInformation* data, const std::string& name) {
  for (const bool byName : {true, false}) {
    for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
      vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
      vtkPVArrayInformation* array = byName ? arrays->GetArrayInformation(name.c_str())
                                            : arrays->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
      if (array == nullptr) continue;
      vtkSMPropertyHelper(display, "ColorArrayName").SetInputArrayToProcess(association, array->GetName());
      return;
    }
  }
}

int axesOf(vtkPVDataInformation* grid) {
  const int* extent = grid->GetExtent();
  return int(extent[0] < extent[1]) + int(extent[2] < extent[3]) + int(extent[4] < extent[5]);
}

void showAs(vtkSMProxy* display, const char* representation) {
  vtkSMProperty* type = display->GetProperty("Representation");
  vtkSMPropertyHelper(type).Set(representation);
  type->Modified();  // even if the value stays, so that ParaView takes it as chosen
}

void fillOutline(vtkSMProxy* display, vtkPVDataInformation* data, const char* forImage) {
  const bool isImage = std::string(display->GetXMLName()) == "UniformGridRepresentation" &&
                       data->DataSetTypeIsA("vtkImageData") && !data->IsCompositeDataSet();
  showAs(display, isImage ? forImage : "Surface");
  if (!isImage) return;
  // ParaView's default is one cell, at which a volume that is nowhere 0 is opaque and shows only its surface.
  vtkSMPropertyHelper(display, "ScalarOpacityUnitDistance")
      .Set(vtkBoundingBox(data->GetBounds()).GetDiagonalLength() / 16);
}

}  // namespace

void kinema::giveFirstLook(vtkSMProxy* display) {
  vtkSMSourceProxy* filter = filterOf(display);
  vtkPVXMLElement* hint = filter->GetHints()->FindNestedElementByName("KinemaDisplay");
  if (hint == nullptr) return;
  if (hasFailed(filter)) return display->SetAnnotation(postponed, "1");
  if (display->HasAnnotation(postponed)) display->RemoveAnnotation(postponed);

  vtkPVDataInformation* data =
      filter->GetDataInformation(vtkSMPropertyHelper(display, "Input").GetOutputPort());
  const double millionsOfCells = 1e-6 * double(data->GetNumberOfCells());
  if (millionsOfCells >= double(vtkPVRenderViewSettings::GetInstance()->GetOutlineThreshold())) return;
  colour(display, data, preferredArray(filter, hint));
  if (!data->IsDataStructured()) return;
  if (axesOf(data) == 3) fillOutline(display, data, hint->GetAttributeOrDefault("image", "Surface"));
  if (axesOf(data) < 2) showAs(display, "Surface");  // ParaView would take Slice, which fails on a line
}

bool kinema::firstLookIsDue(vtkSMProxy* display) {
  return display->HasAnnotation(postponed) && !hasFailed(filterOf(display));
}
