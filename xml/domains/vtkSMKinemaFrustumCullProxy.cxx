#include "vtkSMKinemaFrustumCullProxy.h"

#include <algorithm>
#include <array>
#include <string>

#include "input_bounds.h"
#include "vtkCallbackCommand.h"
#include "vtkCamera.h"
#include "vtkMath.h"
#include "vtkMatrix4x4.h"
#include "vtkObjectFactory.h"
#include "vtkRenderWindow.h"
#include "vtkSMProxySelectionModel.h"
#include "vtkSMRenderViewProxy.h"
#include "vtkSMSessionProxyManager.h"

vtkStandardNewMacro(vtkSMKinemaFrustumCullProxy);

namespace {

/// The near and far depths. The camera's own clipping range fits what is shown, so culling by it would shrink
/// what is shown, then the range, and so on.
std::array<double, 2> depthsFor(vtkCamera* camera, const vtkBoundingBox& data) {
  const double* eye = camera->GetPosition();
  double reach = camera->GetDistance();
  for (int c = 0; c < 8 && data.IsValid() != 0; ++c) {
    std::array<double, 3> corner{};
    data.GetCorner(c, corner.data());
    reach = std::max(reach, std::sqrt(vtkMath::Distance2BetweenPoints(eye, corner.data())));
  }
  // The near face must stay well above the rounding of its coordinates, and the far one leaves room for
  // data that moves.
  const double nearest = std::max(1e-4 * camera->GetDistance(), 1e-12 * vtkMath::Norm(eye));
  return {nearest, 100 * std::max(reach, nearest)};
}

std::array<double, 24> cornersSeenBy(vtkCamera* camera, double aspect, const std::array<double, 2>& depths) {
  const auto& lens = camera->GetProjectionTransformMatrix(aspect, -1, 1)->Element;
  const auto& axes = camera->GetViewTransformMatrix()->Element;
  std::array<double, 24> corners{};
  for (int c = 0; c < 8; ++c) {
    const double z = -depths[c % 2];
    const double w = lens[3][2] * z + lens[3][3];
    const double x = ((c / 4 == 0 ? -w : w) - lens[0][2] * z - lens[0][3]) / lens[0][0];
    const double y = ((c / 2 % 2 == 0 ? -w : w) - lens[1][2] * z - lens[1][3]) / lens[1][1];
    for (int a = 0; a < 3; ++a) {
      corners[3 * c + a] = camera->GetPosition()[a] + (x * axes[0][a] + y * axes[1][a] + z * axes[2][a]);
    }
  }
  return corners;
}

}  // namespace

vtkSMKinemaFrustumCullProxy::vtkSMKinemaFrustumCullProxy() {
  this->AddObserver(vtkCommand::UpdatePropertyEvent, this, &vtkSMKinemaFrustumCullProxy::OnPropertyPushed);
  this->OnViewChanged->SetClientData(this);
  this->OnViewChanged->SetCallback([](vtkObject*, unsigned long, void* self, void*) {
    static_cast<vtkSMKinemaFrustumCullProxy*>(self)->Follow();
  });
}

vtkSMKinemaFrustumCullProxy::~vtkSMKinemaFrustumCullProxy() {
  this->Watch(nullptr);
  if (this->ActiveViews != nullptr) this->ActiveViews->RemoveObserver(this->OnViewChanged);
}

bool vtkSMKinemaFrustumCullProxy::IsFollowing() {
  return this->GetSession() != nullptr && vtkSMPropertyHelper(this, "FollowCamera").GetAsInt() != 0;
}

vtkSMRenderViewProxy* vtkSMKinemaFrustumCullProxy::FindView() {
  vtkSMSessionProxyManager* manager = this->GetSessionProxyManager();
  if (this->ActiveViews == nullptr) {
    this->ActiveViews = manager->GetSelectionModel("ActiveView");
    if (this->ActiveViews == nullptr) return nullptr;
    this->ActiveViews->AddObserver(vtkCommand::CurrentChangedEvent, this->OnViewChanged);
  }
  for (vtkSMRenderViewProxy* view :
       {vtkSMRenderViewProxy::SafeDownCast(this->ActiveViews->GetCurrentProxy()), this->WatchedView.Get()}) {
    // A deleted view lives on while a script holds it.
    if (view != nullptr && manager->GetProxyName("views", view) != nullptr) return view;
  }
  return nullptr;
}

void vtkSMKinemaFrustumCullProxy::Watch(vtkSMRenderViewProxy* view) {
  if (view == this->WatchedView) return;
  if (this->WatchedView != nullptr) this->WatchedView->RemoveObserver(this->OnViewChanged);
  this->WatchedView = view;
  if (view == nullptr) return;
  // A render starts before the view updates its pipelines, so that render already shows the new cells.
  view->AddObserver(vtkCommand::StartEvent, this->OnViewChanged);
  view->AddObserver(vtkCommand::UpdateEvent, this->OnViewChanged);
  // The camera's properties are pushed one by one, with no UpdateEvent.
  view->AddObserver(vtkCommand::UpdatePropertyEvent, this->OnViewChanged);
}

void vtkSMKinemaFrustumCullProxy::TakeCorners(vtkSMRenderViewProxy* view) {
  // A large screenshot is made in tiles, each with a camera of its own.
  const int* tiles = view->GetRenderWindow()->GetTileScale();
  if (tiles[0] * tiles[1] > 1) return;
  const vtkSMPropertyHelper size(view, "ViewSize");
  const double aspect = double(std::max(1, size.GetAsInt(0))) / std::max(1, size.GetAsInt(1));
  vtkCamera* camera = view->GetActiveCamera();
  const auto corners = cornersSeenBy(camera, aspect, depthsFor(camera, kinema::inputBounds(this)));
  vtkSMPropertyHelper(this, "Corners").Set(corners.data(), corners.size());
}

void vtkSMKinemaFrustumCullProxy::UpdateVTKObjects() {
  if (this->Pushing || this->GetLocation() == 0) return this->Superclass::UpdateVTKObjects();
  this->Pushing = true;
  vtkSMRenderViewProxy* view = this->IsFollowing() ? this->FindView() : nullptr;
  this->Watch(view);
  if (view != nullptr) this->TakeCorners(view);

  std::string error;
  const unsigned numbers = vtkSMPropertyHelper(this, "Corners").GetNumberOfElements();
  if (this->IsFollowing() && view == nullptr) {
    error = "FollowCamera is on, but no render view is active. Make one active, or turn FollowCamera off.";
  } else if (numbers != 24) {
    error = "Corners has " + std::to_string(numbers) + " numbers. Give it 24: x, y and z of eight points.";
  }
  vtkSMPropertyHelper(this, "ClientError").Set(error.c_str());
  this->Superclass::UpdateVTKObjects();
  this->Pushing = false;
}

void vtkSMKinemaFrustumCullProxy::Follow() {
  if (this->ObjectsCreated != 0 && !this->Pushing && this->IsFollowing()) this->UpdateVTKObjects();
}

void vtkSMKinemaFrustumCullProxy::UpdatePipeline() {
  this->Follow();
  this->Superclass::UpdatePipeline();
}

void vtkSMKinemaFrustumCullProxy::UpdatePipeline(double time) {
  this->Follow();
  this->Superclass::UpdatePipeline(time);
}

// A command that the user invokes is pushed on its own. One that is pushed with all the other properties was
// not invoked, and is ignored.
void vtkSMKinemaFrustumCullProxy::OnPropertyPushed(vtkObject*, unsigned long, void* name) {
  if (this->Pushing || name == nullptr || std::string(static_cast<char*>(name)) != "UseActiveView") return;
  vtkSMRenderViewProxy* view = this->FindView();
  if (view == nullptr) {
    vtkErrorMacro("No render view is active, so Corners is unchanged. Make one active, and try again.");
    return;
  }
  this->TakeCorners(view);
  this->UpdateVTKObjects();
}
