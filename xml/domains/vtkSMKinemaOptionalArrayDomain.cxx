#include "vtkSMKinemaOptionalArrayDomain.h"

#include "vtkDataObject.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkSMKinemaOptionalArrayDomain);

vtkPVDataInformation* vtkSMKinemaOptionalArrayDomain::GetExtraDataInformation() {
  return this->GetInputDataInformation(this->GetRequiredProperty("Seeds") != nullptr ? "Seeds" : "Wind");
}

bool vtkSMKinemaOptionalArrayDomain::IsFilteredArray(vtkPVDataInformation* data, int association,
                                                     const char*) {
  const vtkPVDataInformation* optional = this->GetExtraDataInformation();
  if (this->GetRequiredProperty("Seeds") != nullptr)
    return data != optional || association != vtkDataObject::POINT;
  return optional != nullptr && data != optional;
}
