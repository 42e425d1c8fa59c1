/**
 * @class vtkSMKinemaCornersDomain
 * @brief Gives a frustum's corners their default: a box around the lower half of the input's longest axis.
 *
 * Some point lies on each face of the bounds, so that half is never empty, as a box in the middle can be.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMDomain.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaCornersDomain : public vtkSMDomain {
public:
  static vtkSMKinemaCornersDomain* New();
  vtkTypeMacro(vtkSMKinemaCornersDomain, vtkSMDomain);
  vtkSMKinemaCornersDomain(const vtkSMKinemaCornersDomain&) = delete;
  void operator=(const vtkSMKinemaCornersDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool useUncheckedValues) override;

protected:
  vtkSMKinemaCornersDomain() = default;
  ~vtkSMKinemaCornersDomain() override = default;
};
