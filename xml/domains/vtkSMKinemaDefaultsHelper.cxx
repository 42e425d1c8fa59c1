#include "vtkSMKinemaDefaultsHelper.h"

#include "vtkNew.h"
#include "vtkObjectFactory.h"
#include "vtkProcessModule.h"
#include "vtkSMDomain.h"
#include "vtkSMKinemaProxy.h"
#include "vtkSMOrderedPropertyIterator.h"
#include "vtkSMProperty.h"

vtkStandardNewMacro(vtkSMKinemaDefaultsHelper);

void vtkSMKinemaDefaultsHelper::PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement*,
                                                    vtkMTimeType initializationTime) {
  if (auto* fresh = vtkSMKinemaProxy::SafeDownCast(proxy)) fresh->StyleFirstDisplays();
  if (!vtkProcessModule::GetProcessModule()->GetSymmetricMPIMode()) return;
  const vtkNew<vtkSMOrderedPropertyIterator> properties;
  properties->SetProxy(proxy);
  for (properties->Begin(); properties->IsAtEnd() == 0; properties->Next()) {
    vtkSMProperty* property = properties->GetProperty();
    vtkSMDomain* domain = property->GetDomain("_default");
    const bool userSetIt = property->GetMTime() > initializationTime;
    if (domain != nullptr && !userSetIt) domain->SetDefaultValues(property, false);
  }
}
