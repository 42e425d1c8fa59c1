#include "pqKinemaEditor.h"

#include <QComboBox>
#include <QVBoxLayout>

#include "numbered_editor.h"
#include "vtkPVXMLElement.h"
#include "vtkSMProperty.h"

pqKinemaEditor::pqKinemaEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
    : pqPropertyWidget(proxy, parent), Editor(new kinema::NumberedEditor(this)) {
  constexpr int linesShown = 7;
  this->setShowLabel(false);
  this->Editor->setObjectName("Text");
  this->Editor->setFixedHeight((linesShown + 1) * this->Editor->fontMetrics().lineSpacing());
  auto* examples = new QComboBox(this);
  examples->setObjectName("Examples");
  examples->addItem(tr("Add an example..."));
  vtkPVXMLElement* hints = property->GetHints();
  for (unsigned n = 0; n < hints->GetNumberOfNestedElements(); ++n) {
    vtkPVXMLElement* hint = hints->GetNestedElement(n);
    if (QString(hint->GetName()) == "KinemaExample")
      examples->addItem(hint->GetAttributeOrEmpty("name"),
                        QString(hint->GetAttributeOrEmpty("text")).replace(';', '\n'));
  }
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(this->Editor);
  layout->addWidget(examples);

  // An example goes after what is there, so that nothing typed is lost.
  QObject::connect(examples, QOverload<int>::of(&QComboBox::currentIndexChanged), this,
                   [this, examples](int index) {
                     if (index == 0) return;
                     this->Editor->appendPlainText(examples->itemData(index).toString());
                     examples->setCurrentIndex(0);
                   });
  QObject::connect(this->Editor, &QPlainTextEdit::textChanged, this, &pqKinemaEditor::textChanged);
  this->addPropertyLink(this, "text", SIGNAL(textChanged()), property);
  this->setChangeAvailableAsChangeFinished(true);
}

QString pqKinemaEditor::text() const {
  return this->Editor->toPlainText();
}

// Setting the same text again would move the cursor.
void pqKinemaEditor::setText(const QString& text) {
  if (text != this->text()) this->Editor->setPlainText(text);
}
