#include "pqKinemaEditor.h"

#include <QComboBox>
#include <QRegularExpression>
#include <QStandardItemModel>
#include <QVBoxLayout>
#include <algorithm>
#include <array>
#include <cmath>

#include "model_texts.h"
#include "numbered_editor.h"
#include "pqCoreUtilities.h"
#include "vtkBoundingBox.h"
#include "vtkCommand.h"
#include "vtkPVDataInformation.h"
#include "vtkPVXMLElement.h"
#include "vtkSMProperty.h"
#include "vtkSMSourceProxy.h"
#include "vtkSMUncheckedPropertyHelper.h"

namespace {

constexpr std::array velocityProperties{"Velocity", "VelocityX", "VelocityY", "VelocityZ"};

bool hasEquations(vtkSMProxy* filter) {
  return filter->GetProperty("Equations") != nullptr;
}

/// As the panel has it, applied or not.
bool hasVelocity(vtkSMProxy* filter) {
  return std::any_of(velocityProperties.begin(), velocityProperties.end(), [&](const char* property) {
    const QString name = vtkSMUncheckedPropertyHelper(filter, property).GetInputArrayNameToProcess();
    return !name.isEmpty() && name != "None";
  });
}

QString middleOfInput(vtkSMProxy* filter) {
  const vtkSMPropertyHelper input(filter, "Input");
  std::array<double, 3> middle{};
  double size = 1;
  if (auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy())) {
    const vtkBoundingBox box(source->GetDataInformation(input.GetOutputPort())->GetBounds());
    if (box.IsValid() != 0 && box.GetMaxLength() > 0) {
      box.GetCenter(middle.data());
      size = box.GetMaxLength();
    }
  }
  QStringList numbers;
  for (const double place : middle) {
    // A grid that is far from the origin needs more digits.
    const int digits = 4 + int(std::min(std::log10(1 + std::abs(place) / size), 12.0));
    numbers << QString::number(place, 'g', digits);
  }
  return "(" + numbers.join(", ") + ")";
}

/// Of the equations that the panel shows.
QString firstFieldOf(vtkSMProxy* filter) {
  const QRegularExpression rate(
      R"(^\s*(?|(\w+|"[^"]+")\s*'|d(\w+)\s*/\s*dt))",
      QRegularExpression::MultilineOption | QRegularExpression::UseUnicodePropertiesOption);
  const QRegularExpressionMatch found = rate.match(kinema::textsOf(filter, kinema::Values::Shown).equations);
  return found.hasMatch() ? found.captured(1) : "u";
}

}  // namespace

pqKinemaEditor::pqKinemaEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
    : pqPropertyWidget(proxy, parent),
      Hints(property->GetHints()),
      Editor(new kinema::NumberedEditor(this)),
      Examples(new QComboBox(this)) {
  constexpr int linesShown = 7;
  this->setShowLabel(false);
  this->Editor->setObjectName("Text");
  this->Editor->setFixedHeight((linesShown + 1) * this->Editor->fontMetrics().lineSpacing());
  this->Examples->setObjectName("Examples");
  // Its longest entry must not widen the panel.
  this->Examples->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(this->Editor);
  layout->addWidget(this->Examples);

  this->listExamples();
  for (const char* name : velocityProperties) {
    if (vtkSMProperty* velocity = proxy->GetProperty(name))
      pqCoreUtilities::connect(velocity, vtkCommand::UncheckedPropertyModifiedEvent, this,
                               SLOT(listExamples()));
  }
  QObject::connect(this->Examples, QOverload<int>::of(&QComboBox::currentIndexChanged), this,
                   &pqKinemaEditor::takeExample);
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

void pqKinemaEditor::listExamples() {
  this->Examples->clear();
  this->Examples->addItem(tr("Add an example..."));
  for (unsigned n = 0; n < this->Hints->GetNumberOfNestedElements(); ++n) {
    vtkPVXMLElement* hint = this->Hints->GetNestedElement(n);
    const bool needsFlow = hint->GetAttribute("needs_flow") != nullptr;
    if (qstrcmp(hint->GetName(), "KinemaExample") != 0) continue;
    if ((hint->GetAttribute("for_equations") != nullptr) != hasEquations(this->proxy())) continue;
    if (needsFlow && this->proxy()->GetProperty("Velocity") == nullptr) continue;
    const bool canRun = !needsFlow || hasVelocity(this->proxy());
    const QString name = hint->GetAttributeOrEmpty("name");
    this->Examples->addItem(canRun ? name : tr("%1 (needs a Velocity)").arg(name),
                            hint->GetAttributeOrEmpty("text"));
    qobject_cast<QStandardItemModel*>(this->Examples->model())
        ->item(this->Examples->count() - 1)
        ->setEnabled(canRun);
  }
}

// An example replaces one that is as it came, and otherwise goes after the text, so that nothing typed is
// lost.
void pqKinemaEditor::takeExample(int index) {
  if (index <= 0) return;
  QString example =
      this->Examples->itemData(index).toString().replace("(0, 0, 0)", middleOfInput(this->proxy()));
  if (hasEquations(this->proxy())) example.replace("FIELD", firstFieldOf(this->proxy()));
  const QString kept = this->text() == this->UneditedExample ? QString() : this->text();
  QStringList lines;
  for (const QString& line : example.split(';')) {
    // A field may have only one initial value.
    const QString subject = line.section(' ', 0, 0);
    if (!subject.endsWith("(0)") || !("\n" + kept).contains("\n" + subject)) lines << line;
  }
  if (kept.isEmpty()) this->Editor->clear();
  this->Editor->appendPlainText(lines.join('\n'));
  this->UneditedExample = kept.isEmpty() ? this->text() : QString();
  this->Examples->setCurrentIndex(0);
}
