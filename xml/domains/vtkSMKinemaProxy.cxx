#include "vtkSMKinemaProxy.h"

#include <string>

#include "vtkDataObject.h"
#include "vtkDataSetAttributes.h"
#include "vtkObjectFactory.h"
#include "vtkPVArrayInformation.h"
#include "vtkPVDataInformation.h"
#include "vtkPVDataSetAttributesInformation.h"
#include "vtkPVRenderViewSettings.h"
#include "vtkPVXMLElement.h"
#include "vtkSMPVRepresentationProxy.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"

vtkStandardNewMacro(vtkSMKinemaProxy);

namespace {

std::string preferredArray(vtkSMProxy* filter, vtkPVXMLElement* hint) {
  const char* property = hint->GetAttribute("array_property");
  if (property == nullptr) return hint->GetAttributeOrEmpty("array");
  const vtkSMPropertyHelper names(filter, property);
  return names.GetNumberOfElements() > 0 ? names.GetAsString(0) : "";
}

/// By the array of this name, else by the active scalars.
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

bool isSolidGrid(vtkPVDataInformation* data) {
  const int* extent = data->GetExtent();
  return data->IsDataStructured() && extent[0] < extent[1] && extent[2] < extent[3] && extent[4] < extent[5];
}

void fillOutline(vtkSMProxy* display, vtkPVDataInformation* data, const char* forImage) {
  const bool isImage = std::string(display->GetXMLName()) == "UniformGridRepresentation" &&
                       data->DataSetTypeIsA("vtkImageData") && !data->IsCompositeDataSet();
  vtkSMProperty* type = display->GetProperty("Representation");
  vtkSMPropertyHelper(type).Set(isImage ? forImage : "Surface");
  type->Modified();  // even if the value stays, so that ParaView takes it as chosen
}

}  // namespace

// A new display is given its input before its defaults, and what is set by then is left alone.
void vtkSMKinemaProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) {
  this->Superclass::AddConsumer(property, consumer);
  if (!this->IsNew || vtkSMPVRepresentationProxy::SafeDownCast(consumer) == nullptr) return;
  vtkPVXMLElement* hint = this->GetHints()->FindNestedElementByName("KinemaDisplay");
  const unsigned port = vtkSMPropertyHelper(property).GetOutputPort();
  if (hint == nullptr || !this->StyledPorts.insert(port).second) return;

  vtkPVDataInformation* data = this->GetDataInformation(port);
  const double millionsOfCells = 1e-6 * double(data->GetNumberOfCells());
  if (millionsOfCells >= double(vtkPVRenderViewSettings::GetInstance()->GetOutlineThreshold())) return;
  colour(consumer, data, preferredArray(this, hint));
  if (isSolidGrid(data)) fillOutline(consumer, data, hint->GetAttributeOrDefault("image", "Surface"));
}

void vtkSMKinemaProxy::PostUpdateData(bool usingCache) {
  if (!usingCache) {
    for (const char* name : {"DeviceInUse", "MemoryInUse", "StepsTaken"}) {
      if (vtkSMProperty* status = this->GetProperty(name)) this->UpdatePropertyInformation(status);
    }
  }
  this->Superclass::PostUpdateData(usingCache);
}
