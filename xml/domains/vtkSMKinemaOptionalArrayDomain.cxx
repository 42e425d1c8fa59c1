#include "vtkSMKinemaOptionalArrayDomain.h"

#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkSMKinemaOptionalArrayDomain);

vtkPVDataInformation* vtkSMKinemaOptionalArrayDomain::GetExtraDataInformation() {
  return this->GetInputDataInformation("ExtraInput");
}
