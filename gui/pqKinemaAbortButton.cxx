#include "pqKinemaAbortButton.h"

#include <QToolButton>
#include <algorithm>
#include <utility>

#include "pqApplicationCore.h"
#include "pqCoreUtilities.h"
#include "pqPipelineSource.h"
#include "pqProgressManager.h"
#include "pqServer.h"
#include "pqServerManagerModel.h"
#include "vtkCommand.h"
#include "vtkSMProxy.h"
#include "vtkSMSessionProxyManager.h"

namespace {

/// Else Play would go on to the next frame, and start the run again.
void stopPlaying() {
  for (pqServer* server : pqApplicationCore::instance()->getServerManagerModel()->findItems<pqServer*>()) {
    vtkSMProxy* scene = server->proxyManager()->FindProxy("animation", "animation", "AnimationScene");
    if (scene != nullptr) scene->InvokeCommand("Stop");
  }
}

}  // namespace

pqKinemaAbortButton::pqKinemaAbortButton(QObject* parent) : QObject(parent) {
  this->WhenIdle.setSingleShot(true);
  connect(&this->WhenIdle, &QTimer::timeout, this, &pqKinemaAbortButton::disarm);
}

void pqKinemaAbortButton::startup() {
  pqServerManagerModel* model = pqApplicationCore::instance()->getServerManagerModel();
  connect(model, &pqServerManagerModel::sourceAdded, this, &pqKinemaAbortButton::watch);
  for (pqPipelineSource* source : model->findItems<pqPipelineSource*>()) this->watch(source);
}

void pqKinemaAbortButton::watch(pqPipelineSource* source) {
  if (source->getProxy()->IsA("vtkSMKinemaProxy") == 0 || source->getServer()->isRemote()) return;
  if (auto* filter = vtkAlgorithm::SafeDownCast(source->getProxy()->GetClientSideObject())) {
    filter->AddObserver(vtkCommand::ProgressEvent, this, &pqKinemaAbortButton::onProgress);
  }
}

void pqKinemaAbortButton::onProgress(vtkObject* caller, unsigned long, void*) {
  if (!this->WhenIdle.isActive()) this->arm();
  if (!this->Clicked && this->Catcher && this->Catcher->wasClicked()) {
    this->Clicked = true;
    stopPlaying();
  }
  auto* filter = vtkAlgorithm::SafeDownCast(caller);
  if (!this->Clicked) return;
  if (std::find(this->Aborted.begin(), this->Aborted.end(), filter) == this->Aborted.end()) {
    this->Aborted.emplace_back(filter);
  } else {
    filter->SetAbortOutput(true);  // it has already warned of the abort, so skip this update
  }
  filter->SetAbortExecute(1);
}

void pqKinemaAbortButton::arm() {
  this->WhenIdle.start(0);
  QWidget* window = pqCoreUtilities::mainWidget();
  auto* button = window != nullptr ? window->findChild<QToolButton*>("AbortButton") : nullptr;
  if (button == nullptr) return;
  this->Catcher = kinema::ClickCatcher::over(*button);
  if (this->Catcher) pqApplicationCore::instance()->getProgressManager()->setEnableAbort(true);
}

void pqKinemaAbortButton::disarm() {
  if (this->Catcher) pqApplicationCore::instance()->getProgressManager()->setEnableAbort(false);
  this->Catcher.reset();
  this->Clicked = false;
  // A filter that had already finished would keep the flag for its next run.
  for (vtkAlgorithm* filter : std::exchange(this->Aborted, {})) {
    if (filter != nullptr) filter->SetAbortExecute(0);
  }
}
