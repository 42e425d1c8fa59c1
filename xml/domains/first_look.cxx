#include "first_look.h"

#include <sstream>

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
  const std::string started = fieldStartedBy(filter, data);
  colour(display, data, started.empty() ? preferredArray(filter, hint) : started);
  if (!data->IsDataStructured()) return;
  if (axesOf(data) == 3) fillOutline(display, data, hint->GetAttributeOrDefault("image", "Surface"));
  if (const char* flat = hint->GetAttribute("flat"); flat != nullptr && axesOf(data) == 2)
    showAs(display, flat);
  if (axesOf(data) < 2) showAs(display, "Surface");  // ParaView would take Slice, which fails on a line
}

std::string kinema::conditionsOf(vtkSMProxy* filter) {
  vtkSMProperty* property = filter->GetProperty("Conditions");
  if (property == nullptr) return "";
  const vtkSMPropertyHelper text(property);
  return text.GetNumberOfElements() > 0 ? text.GetAsVariant(0).ToString() : "";
}

std::string kinema::fieldStartedBy(vtkSMProxy* filter, vtkPVDataInformation* output) {
  std::istringstream text(conditionsOf(filter));
  for (std::string line; std::getline(text, line);) {
    const std::size_t end = line.find("(0)");
    if (end == std::string::npos) continue;
    std::string name = line.substr(0, end);
    name.erase(name.find_last_not_of(" \t\"") + 1).erase(0, name.find_first_not_of(" \t\""));
    for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
      if (output->GetArrayInformation(name.c_str(), association) != nullptr) return name;
    }
  }
  return "";
}

bool kinema::firstLookIsDue(vtkSMProxy* display) {
  return display->HasAnnotation(postponed) && !hasFailed(filterOf(display));
}
