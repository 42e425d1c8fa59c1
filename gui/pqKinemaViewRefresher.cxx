#include "pqKinemaViewRefresher.h"

#include "pqApplicationCore.h"
#include "pqCoreUtilities.h"
#include "pqPipelineSource.h"
#include "pqServerManagerModel.h"
#include "pqTimer.h"
#include "pqView.h"
#include "vtkCommand.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMViewProxy.h"

namespace {

pqServerManagerModel* model() {
  return pqApplicationCore::instance()->getServerManagerModel();
}

void watch(pqPipelineSource* source) {
  vtkSMProxy* proxy = source->getProxy();
  if (qstrcmp(proxy->GetXMLName(), "KinemaFrustumCull") != 0) return;
  // By the time that this timer fires, the view that is drawing has been brought up to date, and is left
  // alone.
  auto* afterDrawing = new pqTimer(source);
  afterDrawing->setSingleShot(true);
  QObject::connect(afterDrawing, &QTimer::timeout, source, [proxy] {
    if (vtkSMPropertyHelper(proxy, "FollowCamera").GetAsInt() == 0) return;
    for (pqView* view : model()->findItems<pqView*>()) {
      if (view->getViewProxy()->GetNeedsUpdate()) view->render();
    }
  });
  pqCoreUtilities::connect(proxy->GetProperty("Corners"), vtkCommand::ModifiedEvent, afterDrawing,
                           SLOT(start()));
}

}  // namespace

void pqKinemaViewRefresher::startup() {
  connect(model(), &pqServerManagerModel::sourceAdded, this, watch);
  for (pqPipelineSource* source : model()->findItems<pqPipelineSource*>()) watch(source);
}
