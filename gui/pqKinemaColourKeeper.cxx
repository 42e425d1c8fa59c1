#include "pqKinemaColourKeeper.h"

#include "pqApplicationCore.h"
#include "pqDataRepresentation.h"
#include "pqPipelineSource.h"
#include "pqServerManagerModel.h"
#include "pqView.h"
#include "vtkDataObject.h"
#include "vtkDataSetAttributes.h"
#include "vtkPVArrayInformation.h"
#include "vtkPVDataInformation.h"
#include "vtkPVDataSetAttributesInformation.h"
#include "vtkSMPVRepresentationProxy.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMTransferFunctionManager.h"
#include "vtkSMViewProxy.h"

namespace {

void recolour(pqDataRepresentation* shown) {
  auto* display = vtkSMPVRepresentationProxy::SafeDownCast(shown->getProxy());
  if (display == nullptr || !display->GetUsingScalarColoring()) return;
  vtkPVDataInformation* data = shown->getInputDataInformation();
  const vtkSMPropertyHelper old(display, "ColorArrayName");
  if (data->GetArrayInformation(old.GetInputArrayNameToProcess(), old.GetInputArrayAssociation()) != nullptr)
    return;
  for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
    vtkPVArrayInformation* field =
        data->GetAttributeInformation(association)->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
    if (field == nullptr) continue;
    vtkSMProxy* view = shown->getView()->getViewProxy();
    const bool hadLegend = display->IsScalarBarVisible(view);
    display->SetScalarBarVisibility(view, false);
    display->SetScalarColoring(field->GetName(), association);
    display->RescaleTransferFunctionToDataRange(/*extend=*/true, /*force=*/false);
    display->SetScalarBarVisibility(view, hadLegend);
    return shown->renderViewEventually();
  }
}

/// A field that starts level gives the colours no range, and ParaView would keep that during Play.
void letRangeGrow(pqDataRepresentation* shown) {
  vtkSMProxy* colours = shown->getLookupTableProxy();
  auto* display = vtkSMPVRepresentationProxy::SafeDownCast(shown->getProxy());
  if (colours == nullptr || display == nullptr) return;
  vtkPVArrayInformation* field = display->GetArrayInformationForColorArray();
  if (field == nullptr || field->GetComponentRange(0)[0] != field->GetComponentRange(0)[1]) return;
  vtkSMPropertyHelper mode(colours, "AutomaticRescaleRangeMode");
  if (mode.GetAsInt() != vtkSMTransferFunctionManager::GROW_ON_APPLY) return;
  mode.Set(vtkSMTransferFunctionManager::GROW_ON_APPLY_AND_TIMESTEP);
  colours->UpdateVTKObjects();
}

// Between a view's update and its drawing, which would warn of the missing array.
void watch(pqView* view) {
  QObject::connect(view, &pqView::updateDataEvent, view, [view] {
    for (pqRepresentation* any : view->getRepresentations()) {
      auto* shown = qobject_cast<pqDataRepresentation*>(any);
      if (shown == nullptr || !shown->isVisible() || shown->getInput() == nullptr) continue;
      if (qstrcmp(shown->getInput()->getProxy()->GetXMLName(), "KinemaReactionDiffusion") != 0) continue;
      recolour(shown);
      letRangeGrow(shown);
    }
  });
}

}  // namespace

void pqKinemaColourKeeper::startup() {
  pqServerManagerModel* model = pqApplicationCore::instance()->getServerManagerModel();
  connect(model, &pqServerManagerModel::viewAdded, this, watch);
  for (pqView* view : model->findItems<pqView*>()) watch(view);
}
