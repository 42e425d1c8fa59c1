/**
 * @class vtkSMKinemaOptionalArrayDomain
 * @brief Lists the arrays of optional inputs, and leaves the property at None.
 *
 * Its required properties have the functions Input and, if there is a second, ExtraInput. ParaView's own domain
 * crashes when it is asked for a default and its input is not connected.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMArrayListDomain.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaOptionalArrayDomain : public vtkSMArrayListDomain {
public:
  static vtkSMKinemaOptionalArrayDomain* New();
  vtkTypeMacro(vtkSMKinemaOptionalArrayDomain, vtkSMArrayListDomain);
  vtkSMKinemaOptionalArrayDomain(const vtkSMKinemaOptionalArrayDomain&) = delete;
  void operator=(const vtkSMKinemaOptionalArrayDomain&) = delete;

  int SetDefaultValues(vtkSMProperty*, bool) override { return 0; }

protected:
  vtkSMKinemaOptionalArrayDomain() = default;
  ~vtkSMKinemaOptionalArrayDomain() override = default;

  vtkPVDataInformation* GetExtraDataInformation() override;
};
