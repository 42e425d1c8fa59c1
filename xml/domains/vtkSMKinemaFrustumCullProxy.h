/**
 * @class vtkSMKinemaFrustumCullProxy
 * @brief Carries out FrustumCull's UseActiveView and FollowCamera on the client, where the camera is.
 *
 * It needs no Qt, so both work in pvpython too. The view is not a property: it already depends on the
 * filter through its representation, and ParaView allows no cycle.
 */
#pragma once

#include "vtkKinemaDomainsModule.h"
#include "vtkSMKinemaProxy.h"
#include "vtkWeakPointer.h"

class vtkCallbackCommand;
class vtkSMProxySelectionModel;
class vtkSMRenderViewProxy;

class VTKKINEMADOMAINS_EXPORT vtkSMKinemaFrustumCullProxy : public vtkSMKinemaProxy {
public:
  static vtkSMKinemaFrustumCullProxy* New();
  vtkTypeMacro(vtkSMKinemaFrustumCullProxy, vtkSMKinemaProxy);
  vtkSMKinemaFrustumCullProxy(const vtkSMKinemaFrustumCullProxy&) = delete;
  void operator=(const vtkSMKinemaFrustumCullProxy&) = delete;

  void UpdateVTKObjects() override;
  void UpdatePipeline() override;
  void UpdatePipeline(double time) override;

protected:
  vtkSMKinemaFrustumCullProxy();
  ~vtkSMKinemaFrustumCullProxy() override;

private:
  bool IsFollowing();
  /// The active view or, while that is not a render view, the render view that was followed last.
  vtkSMRenderViewProxy* FindView();
  void Watch(vtkSMRenderViewProxy* view);
  void TakeCorners(vtkSMRenderViewProxy* view);
  void Follow();
  void OnPropertyPushed(vtkObject*, unsigned long, void* name);

  vtkNew<vtkCallbackCommand> OnViewChanged;
  vtkWeakPointer<vtkSMProxySelectionModel> ActiveViews;
  vtkWeakPointer<vtkSMRenderViewProxy> WatchedView;
  bool Pushing = false;
};
