#include "pqKinemaColourKeeper.h"

#include <QVariant>
#include <string>

#include "first_look.h"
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
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMTransferFunctionManager.h"
#include "vtkSMViewProxy.h"

namespace {

void colourBy(pqDataRepresentation* shown, const std::string& name, int association, bool withLegend) {
  auto* display = vtkSMPVRepresentationProxy::SafeDownCast(shown->getProxy());
  display->SetScalarColoring(name.c_str(), association);
  display->RescaleTransferFunctionToDataRange(/*extend=*/true, /*force=*/false);
  display->SetScalarBarVisibility(shown->getView()->getViewProxy(), withLegend);
  shown->renderViewEventually();
}

/// For a filter whose first Apply failed.
void giveLateFirstLook(pqDataRepresentation* shown, vtkSMPVRepresentationProxy* display) {
  kinema::giveFirstLook(display);
  if (vtkSMProperty* slice = display->GetProperty("Slice")) slice->ResetToDomainDefaults();
  display->UpdateVTKObjects();
  if (!display->GetUsingScalarColoring()) return;
  const vtkSMPropertyHelper array(display, "ColorArrayName");
  colourBy(shown, array.GetInputArrayNameToProcess(), array.GetInputArrayAssociation(), true);
}

/// The field that Conditions starts, if the last update started another. A display that is met for the first
/// time has had its first look, or has its colours from a state file.
std::string newlyStartedField(pqDataRepresentation* shown) {
  constexpr const char* key = "KinemaStartedField";
  const std::string field =
      kinema::fieldStartedBy(shown->getInput()->getProxy(), shown->getInputDataInformation());
  const QVariant before = shown->property(key);
  shown->setProperty(key, QString::fromStdString(field));
  return before.isValid() && before != shown->property(key) ? field : "";
}

/// Turns to a new field, or to the active scalars if the array that was shown has gone.
void recolour(pqDataRepresentation* shown, vtkSMPVRepresentationProxy* display) {
  vtkPVDataInformation* data = shown->getInputDataInformation();
  const std::string started = newlyStartedField(shown);
  if (!display->GetUsingScalarColoring()) return;
  const vtkSMPropertyHelper old(display, "ColorArrayName");
  if (started.empty() &&
      data->GetArrayInformation(old.GetInputArrayNameToProcess(), old.GetInputArrayAssociation()) != nullptr)
    return;
  for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
    vtkPVDataSetAttributesInformation* arrays = data->GetAttributeInformation(association);
    vtkPVArrayInformation* field = started.empty()
                                       ? arrays->GetAttributeInformation(vtkDataSetAttributes::SCALARS)
                                       : arrays->GetArrayInformation(started.c_str());
    if (field == nullptr) continue;
    vtkSMProxy* view = shown->getView()->getViewProxy();
    const bool hadLegend = display->IsScalarBarVisible(view);
    display->SetScalarBarVisibility(view, false);
    return colourBy(shown, field->GetName(), association, hadLegend);
  }
}

/// A field's initial range says little about later frames, yet ParaView would keep it during Play. This is
/// done once for each colour map, so that the user can undo it.
void letRangeGrow(vtkSMProxy* colours) {
  constexpr const char* done = "KinemaRangeGrows";
  if (colours == nullptr || colours->HasAnnotation(done)) return;
  colours->SetAnnotation(done, "1");
  vtkSMPropertyHelper mode(colours, "AutomaticRescaleRangeMode");
  if (mode.GetAsInt() != vtkSMTransferFunctionManager::GROW_ON_APPLY) return;
  mode.Set(vtkSMTransferFunctionManager::GROW_ON_APPLY_AND_TIMESTEP);
  colours->UpdateVTKObjects();
}

/// In that mode ParaView follows Play, but not Apply.
void growToNewData(pqDataRepresentation* shown, vtkSMPVRepresentationProxy* display) {
  constexpr const char* key = "KinemaDataSeen";
  vtkSMProxy* colours = shown->getLookupTableProxy();
  const QVariant made = qulonglong(shown->getInputDataInformation()->GetMTime());
  const QVariant before = shown->property(key);
  shown->setProperty(key, made);
  if (colours == nullptr || !before.isValid() || before == made) return;
  if (vtkSMPropertyHelper(colours, "AutomaticRescaleRangeMode").GetAsInt() ==
      vtkSMTransferFunctionManager::GROW_ON_APPLY_AND_TIMESTEP)
    display->RescaleTransferFunctionToDataRange(/*extend=*/true, /*force=*/false);
}

/// With neither equations nor conditions, a field seldom leaves its initial range.
bool mayGrow(vtkSMProxy* filter) {
  return filter->GetProperty("Equations") != nullptr || !kinema::conditionsOf(filter).empty();
}

// Acts after a view updates and before it draws, since drawing would warn of the missing array.
void watch(pqView* view) {
  QObject::connect(view, &pqView::updateDataEvent, view, [view] {
    for (pqRepresentation* any : view->getRepresentations()) {
      auto* shown = qobject_cast<pqDataRepresentation*>(any);
      if (shown == nullptr || !shown->isVisible() || shown->getInput() == nullptr) continue;
      auto* display = vtkSMPVRepresentationProxy::SafeDownCast(shown->getProxy());
      if (display == nullptr) continue;
      if (kinema::firstLookIsDue(display)) giveLateFirstLook(shown, display);
      vtkSMProxy* filter = shown->getInput()->getProxy();
      if (filter->IsA("vtkSMKinemaProxy") == 0 || filter->GetProperty("Conditions") == nullptr) continue;
      if (shown->getInputDataInformation()->GetNumberOfPoints() == 0) continue;
      recolour(shown, display);
      if (!display->GetUsingScalarColoring() || !mayGrow(filter)) continue;
      letRangeGrow(shown->getLookupTableProxy());
      growToNewData(shown, display);
    }
  });
}

}  // namespace

void pqKinemaColourKeeper::startup() {
  pqServerManagerModel* model = pqApplicationCore::instance()->getServerManagerModel();
  connect(model, &pqServerManagerModel::viewAdded, this, watch);
  for (pqView* view : model->findItems<pqView*>()) watch(view);
}
