/**
 * @class vtkSMKinemaOptionalArrayDomain
 * @brief Lists the arrays of optional inputs, and leaves the property at None.
 *
 * The optional input is the required property whose function is Seeds or Wind. The property Input is required
 * too, since ParaView's own domain fails without one that is connected. Its arrays stand in for a wind that
 * is not.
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
  bool IsFilteredArray(vtkPVDataInformation* data, int association, const char* name) override;
};
