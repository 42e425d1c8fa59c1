/**
 * @class vtkSMKinemaProxy
 * @brief Keeps a filter's information properties current and its multi-line texts safe for Python Trace, and
 * sets up its first displays (first_look.h).
 */
#pragma once

#include <set>

#include "vtkKinemaDomainsModule.h"
#include "vtkSMSourceProxy.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaProxy : public vtkSMSourceProxy {
public:
  static vtkSMKinemaProxy* New();
  vtkTypeMacro(vtkSMKinemaProxy, vtkSMSourceProxy);
  vtkSMKinemaProxy(const vtkSMKinemaProxy&) = delete;
  void operator=(const vtkSMKinemaProxy&) = delete;

  /// Only for a new filter: one from a state file comes with its displays.
  void StyleFirstDisplays() { this->IsNew = true; }

protected:
  vtkSMKinemaProxy() = default;
  ~vtkSMKinemaProxy() override = default;

  void AddConsumer(vtkSMProperty* property, vtkSMProxy* consumer) override;
  void PostUpdateData(bool usingCache) override;
  void SetPropertyModifiedFlag(const char* name, int flag) override;

private:
  void FollowConditions();

  bool IsNew = false;
  bool HasConditions = false;
  std::set<unsigned> StyledPorts;
};
