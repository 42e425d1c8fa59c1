#include "pqKinemaLabel.h"

#include <QHBoxLayout>
#include <QLabel>

#include "pqCoreUtilities.h"
#include "vtkCommand.h"
#include "vtkPVXMLElement.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"

pqKinemaLabel::pqKinemaLabel(vtkSMProxy* proxy, vtkSMProperty* information, QWidget* parent)
    : pqPropertyWidget(proxy, parent), Label(new QLabel(this)) {
  this->setProperty(information);
  this->Label->setObjectName("Label");
  this->Label->setTextFormat(Qt::PlainText);
  this->Label->setWordWrap(true);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(this->Label);
  pqCoreUtilities::connect(information, vtkCommand::ModifiedEvent, this, SLOT(refresh()));
  this->refresh();
}

void pqKinemaLabel::refresh() {
  QString text = QString::fromStdString(vtkSMPropertyHelper(this->property()).GetAsVariant(0).ToString());
  vtkPVXMLElement* hints = this->property()->GetHints();
  if (vtkPVXMLElement* unit = hints != nullptr ? hints->FindNestedElementByName("KinemaUnit") : nullptr) {
    text += QString(" ") + unit->GetAttributeOrEmpty("name");
  }
  this->Label->setText(text);
}
