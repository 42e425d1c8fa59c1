#include "pqKinemaPipelineIcons.h"

#include "pqApplicationCore.h"
#include "pqPipelineSource.h"
#include "pqServerManagerModel.h"
#include "vtkNew.h"
#include "vtkPVXMLElement.h"
#include "vtkSMProxy.h"

namespace {

void addIconHint(pqPipelineSource* source) {
  if (source->getProxy()->IsA("vtkSMKinemaProxy") == 0) return;
  vtkPVXMLElement* hints = source->getProxy()->GetHints();
  if (hints->FindNestedElementByName("PipelineIcon") != nullptr) return;
  const vtkNew<vtkPVXMLElement> icon;
  icon->SetName("PipelineIcon");
  icon->SetAttribute("name", hints->FindNestedElementByName("ShowInMenu")->GetAttribute("icon"));
  hints->AddNestedElement(icon);
}

}  // namespace

void pqKinemaPipelineIcons::startup() {
  connect(pqApplicationCore::instance()->getServerManagerModel(), &pqServerManagerModel::preSourceAdded, this,
          addIconHint);
}
