#include "pqKinemaViewButton.h"

#include <QHBoxLayout>
#include <QPushButton>

#include "pqActiveObjects.h"
#include "pqApplicationCore.h"
#include "pqRenderView.h"
#include "pqUndoStack.h"
#include "vtkSMProperty.h"
#include "vtkSMProxy.h"
#include "vtkSMTrace.h"

pqKinemaViewButton::pqKinemaViewButton(vtkSMProxy* proxy, vtkSMProperty* command, QWidget* parent)
    : pqPropertyWidget(proxy, parent) {
  this->setShowLabel(false);
  auto* button = new QPushButton(command->GetXMLLabel(), this);
  button->setObjectName("Button");
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(button);

  connect(button, &QPushButton::clicked, this, [proxy, command] {
    SM_SCOPED_TRACE(PropertiesModified).arg("proxy", proxy);
    BEGIN_UNDO_SET(command->GetXMLLabel());
    proxy->InvokeCommand(proxy->GetPropertyName(command));
    END_UNDO_SET();
    pqApplicationCore::instance()->render();
  });

  const auto enableFor = [button](pqView* view) {
    button->setEnabled(qobject_cast<pqRenderView*>(view) != nullptr);
  };
  connect(&pqActiveObjects::instance(), &pqActiveObjects::viewChanged, this, enableFor);
  enableFor(pqActiveObjects::instance().activeView());
}
