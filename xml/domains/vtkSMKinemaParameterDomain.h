/**
 * @class vtkSMKinemaParameterDomain
 * @brief Writes the values of ParaView's key frames into Parameters.
 *
 * On a handle of vtkSMKinemaModelProxy, it sets that name's row, which it adds if need be. On Parameters
 * itself, a track's index is a place in the list, and it sets the value of the row that is there.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMDomain.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaParameterDomain : public vtkSMDomain {
public:
  static vtkSMKinemaParameterDomain* New();
  vtkTypeMacro(vtkSMKinemaParameterDomain, vtkSMDomain);
  vtkSMKinemaParameterDomain(const vtkSMKinemaParameterDomain&) = delete;
  void operator=(const vtkSMKinemaParameterDomain&) = delete;

  void SetAnimationValue(vtkSMProperty* property, int index, double value) override;

protected:
  vtkSMKinemaParameterDomain() = default;
  ~vtkSMKinemaParameterDomain() override = default;
};
