#include "vtkSMKinemaProxy.h"

#include <string>
#include <string_view>
#include <utility>

#include "first_look.h"
#include "vtkObjectFactory.h"
#include "vtkPVXMLElement.h"
#include "vtkSMPVRepresentationProxy.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMStringVectorProperty.h"

vtkStandardNewMacro(vtkSMKinemaProxy);

namespace {

bool isEditedInLines(vtkSMProperty* property) {
  vtkPVXMLElement* hints = property->GetHints();
  vtkPVXMLElement* widget = hints != nullptr ? hints->FindNestedElementByName("Widget") : nullptr;
  return widget != nullptr && std::string_view(widget->GetAttributeOrEmpty("type")) == "multi_line";
}

/// Python Trace puts a text between triple quotes if it sees a line break, even one spelt \n. It does not
/// escape a quote at the end of the text, which then runs into the closing quotes.
bool breaksTrace(std::string_view text) {
  const bool hasLines = text.find('\n') != text.npos || text.find("\\n") != text.npos;
  return hasLines && text.back() == '"';
}

}  // namespace

void vtkSMKinemaProxy::SetPropertyModifiedFlag(const char* name, int flag) {
  auto* property = vtkSMStringVectorProperty::SafeDownCast(this->GetProperty(name));
  if (property != nullptr && isEditedInLines(property) && property->GetNumberOfElements() == 1) {
    const char* text = property->GetElement(0);
    if (text != nullptr && breaksTrace(text)) property->SetElement(0, (std::string(text) + "\n").c_str());
  }
  this->Superclass::SetPropertyModifiedFlag(name, flag);
  if (std::string_view(name) == "Conditions") this->FollowConditions();
}

// Restore Defaults comes to Scalars first, whose default is no array while Conditions names a field.
void vtkSMKinemaProxy::FollowConditions() {
  const bool isSet = !kinema::conditionsOf(this).empty();
  const bool wasEmptied = std::exchange(this->HasConditions, isSet) && !isSet;
  vtkSMProperty* scalars = this->GetProperty("Scalars");
  if (!wasEmptied || scalars == nullptr) return;
  const vtkSMPropertyHelper names(scalars);
  if (names.GetNumberOfElements() == 1 && names.GetAsVariant(0).ToString() == "(automatic)")
    scalars->ResetToDomainDefaults();
}

// A new display gets its input before its defaults, and ParaView keeps whatever is set by then.
void vtkSMKinemaProxy::AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) {
  this->Superclass::AddConsumer(property, consumer);
  if (!this->IsNew || vtkSMPVRepresentationProxy::SafeDownCast(consumer) == nullptr) return;
  if (property != consumer->GetProperty("Input")) return;
  if (this->StyledPorts.insert(vtkSMPropertyHelper(property).GetOutputPort()).second) {
    kinema::giveFirstLook(consumer);
  }
}

void vtkSMKinemaProxy::PostUpdateData(bool usingCache) {
  if (!usingCache) {
    for (const char* name : {"DeviceInUse", "MemoryInUse", "SpacingInUse", "StepsTaken"}) {
      if (vtkSMProperty* status = this->GetProperty(name)) this->UpdatePropertyInformation(status);
    }
  }
  this->Superclass::PostUpdateData(usingCache);
}
