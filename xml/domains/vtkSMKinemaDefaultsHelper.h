/**
 * @class vtkSMKinemaDefaultsHelper
 * @brief Sets up a filter that is new, as opposed to loaded from a state file or brought back by Redo.
 *
 * It turns on the styling of the first display, and gives the defaults that ParaView would not. Under
 * `pvbatch --sym` and Catalyst, ParaView asks no domain for a default, since each rank's summary of the data
 * differs. Kinema's defaults are computed over all ranks, so they are safe, and without them Duration would
 * be 0.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMProxyInitializationHelper.h"

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaDefaultsHelper : public vtkSMProxyInitializationHelper {
public:
  static vtkSMKinemaDefaultsHelper* New();
  vtkTypeMacro(vtkSMKinemaDefaultsHelper, vtkSMProxyInitializationHelper);
  vtkSMKinemaDefaultsHelper(const vtkSMKinemaDefaultsHelper&) = delete;
  void operator=(const vtkSMKinemaDefaultsHelper&) = delete;

  void PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* xml, vtkMTimeType initializationTime) override;

protected:
  vtkSMKinemaDefaultsHelper() = default;
  ~vtkSMKinemaDefaultsHelper() override = default;
};
