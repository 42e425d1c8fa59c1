/**
 * @class vtkSMKinemaModelProxy
 * @brief Lets ParaView animate each of a filter's Parameters by name.
 *
 * ParaView's window animates only numeric properties of a fixed size. So this proxy makes a property such as
 * "Value of F" when it is first asked for one, be it by the panel, a script or a state file's track. That
 * property is only a handle, which is neither saved nor traced: its vtkSMKinemaParameterDomain writes to
 * Parameters.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMKinemaProxy.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaModelProxy : public vtkSMKinemaProxy {
public:
  static vtkSMKinemaModelProxy* New();
  vtkTypeMacro(vtkSMKinemaModelProxy, vtkSMKinemaProxy);
  vtkSMKinemaModelProxy(const vtkSMKinemaModelProxy&) = delete;
  void operator=(const vtkSMKinemaModelProxy&) = delete;

  using vtkSMKinemaProxy::GetProperty;
  vtkSMProperty* GetProperty(const char* name) override;

protected:
  vtkSMKinemaModelProxy() = default;
  ~vtkSMKinemaModelProxy() override = default;

  void SetPropertyModifiedFlag(const char* name, int flag) override;

private:
  bool IsAddingTrack = false;
};
