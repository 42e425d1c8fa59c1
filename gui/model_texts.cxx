#include "model_texts.h"

#include "vtkPVXMLElement.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMPropertyIterator.h"
#include "vtkSMProxy.h"

namespace kinema {

ModelTexts textsOf(vtkSMProxy* filter, Values which) {
  const auto valueOf = [&](const char* property) {
    vtkSMPropertyHelper value(filter, property);
    value.SetUseUnchecked(which == Values::Shown);
    return QString::fromStdString(value.GetAsVariant(0).ToString());
  };
  const QString preset = valueOf("Preset");
  ModelTexts texts{preset.toInt(), {}, valueOf("Conditions")};
  // Each editor's hint says for which preset it is shown.
  const auto each = vtk::TakeSmartPointer(filter->NewPropertyIterator());
  for (each->Begin(); each->IsAtEnd() == 0; each->Next()) {
    vtkPVXMLElement* hints = each->GetProperty()->GetHints();
    vtkPVXMLElement* rule =
        hints != nullptr ? hints->FindNestedElementByName("PropertyWidgetDecorator") : nullptr;
    if (QString(each->GetKey()).endsWith("Equations") && rule != nullptr &&
        preset == rule->GetAttribute("value"))
      texts.equations = valueOf(each->GetKey());
  }
  return texts;
}

}  // namespace kinema
