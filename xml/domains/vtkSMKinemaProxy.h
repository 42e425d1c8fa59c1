/**
 * @class vtkSMKinemaProxy
 * @brief Keeps a filter's information properties current, and chooses how it is first shown.
 *
 * ParaView would show a 3D grid as an outline, coloured as its input was. The hint `KinemaDisplay` says
 * better:
 * - `array`, or `array_property`, a property whose first element names one: what to colour by. With neither,
 *   the active scalars.
 * - `image`: the representation for a 3D image. Any other 3D grid is shown as a surface.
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

private:
  bool IsNew = false;
  std::set<unsigned> StyledPorts;
};
