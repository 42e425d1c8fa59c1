/**
 * @class vtkSMKinemaListDomain
 * @brief Makes Restore Defaults give a list its XML default.
 *
 * Restore Defaults empties a list that is already at its default, so this domain claims to have reset such a
 * list. It sets nothing itself, since it is also asked for a new filter, whose list may hold a default that
 * the user has saved.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMDomain.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaListDomain : public vtkSMDomain {
public:
  static vtkSMKinemaListDomain* New();
  vtkTypeMacro(vtkSMKinemaListDomain, vtkSMDomain);
  vtkSMKinemaListDomain(const vtkSMKinemaListDomain&) = delete;
  void operator=(const vtkSMKinemaListDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool useUncheckedValues) override;

protected:
  vtkSMKinemaListDomain() = default;
  ~vtkSMKinemaListDomain() override = default;
};
