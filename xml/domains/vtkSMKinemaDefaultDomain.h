/**
 * @class vtkSMKinemaDefaultDomain
 * @brief Gives a property the default that its filter suggests from the data.
 *
 * ParaView's own summary of a dataset knows nothing of fill values, masks or uneven axes, and is empty
 * until the input is updated. So the question goes to vtkKinemaFilter::SuggestDefault on the server.
 *
 * ParaView asks a property's domains in order of name, so name this one "_default". A number also needs a
 * DoubleRangeDomain, or the GUI draws no box for it.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMDomain.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaDefaultDomain : public vtkSMDomain {
public:
  static vtkSMKinemaDefaultDomain* New();
  vtkTypeMacro(vtkSMKinemaDefaultDomain, vtkSMDomain);
  vtkSMKinemaDefaultDomain(const vtkSMKinemaDefaultDomain&) = delete;
  void operator=(const vtkSMKinemaDefaultDomain&) = delete;

  int SetDefaultValues(vtkSMProperty* property, bool useUncheckedValues) override;

protected:
  vtkSMKinemaDefaultDomain() = default;
  ~vtkSMKinemaDefaultDomain() override = default;
};
