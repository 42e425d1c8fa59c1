#include "vtkSMKinemaModelProxy.h"

#include <string_view>

#include "parameter_tracks.h"
#include "vtkNew.h"
#include "vtkObjectFactory.h"
#include "vtkPVXMLElement.h"
#include "vtkSMStringVectorProperty.h"

vtkStandardNewMacro(vtkSMKinemaModelProxy);

vtkSMProperty* vtkSMKinemaModelProxy::GetProperty(const char* name) {
  vtkSMProperty* property = this->Superclass::GetProperty(name);
  if (property != nullptr || kinema::constantOfTrack(name).empty() || this->IsAddingTrack) return property;

  const vtkNew<vtkPVXMLElement> domain;
  domain->SetName("KinemaParameterDomain");
  domain->AddAttribute("name", "parameter");
  const vtkNew<vtkPVXMLElement> track;
  track->SetName("DoubleVectorProperty");
  track->AddAttribute("name", name);
  track->AddAttribute("label", name);
  track->AddAttribute("number_of_elements", 1);
  track->AddAttribute("default_values", 0);
  track->AddAttribute("is_internal", 1);
  track->AddAttribute("panel_visibility", "never");
  track->AddNestedElement(domain);

  // NewProperty begins by asking for the property.
  this->IsAddingTrack = true;
  property = this->NewProperty(name, track);
  this->IsAddingTrack = false;
  return property;
}

void vtkSMKinemaModelProxy::SetPropertyModifiedFlag(const char* name, int flag) {
  // A handle's value only suggests a new track's key frames, so the filter does not run again for it.
  if (!kinema::constantOfTrack(name).empty()) return;
  if (std::string_view(name) == "Parameters") {
    // ParaView would drop a last name that has no value, and the filter could not refuse it.
    auto* rows = vtkSMStringVectorProperty::SafeDownCast(this->GetProperty(name));
    if (rows->GetNumberOfElements() % 2 != 0) rows->SetElement(rows->GetNumberOfElements(), "");
  }
  this->Superclass::SetPropertyModifiedFlag(name, flag);
}
