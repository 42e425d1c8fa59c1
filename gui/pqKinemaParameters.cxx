#include "pqKinemaParameters.h"

#include <QHeaderView>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTableWidget>
#include <QVBoxLayout>
#include <algorithm>
#include <cmath>
#include <utility>

#include "parameter_tracks.h"
#include "pqAnimatablePropertiesComboBox.h"
#include "pqCoreUtilities.h"
#include "vtkCommand.h"
#include "vtkPVArrayInformation.h"
#include "vtkPVDataInformation.h"
#include "vtkPVDataSetAttributesInformation.h"
#include "vtkSMProperty.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMPropertyIterator.h"
#include "vtkSMSourceProxy.h"

namespace {

using Row = kinema::ParameterList::Row;

enum Column { nameColumn, valueColumn, textColumn, columnCount };

kinema::equations::Surroundings surroundingsOf(vtkSMProxy* filter) {
  kinema::equations::Surroundings found;
  const double spacing = vtkSMPropertyHelper(filter, "SpacingInUse").GetAsDouble();
  found.spacing = spacing > 0 ? spacing : std::nan("");
  found.patches = {"XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"};
  const vtkSMPropertyHelper input(filter, "Input");
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  if (source == nullptr) return found;
  vtkPVDataInformation* data = source->GetDataInformation(input.GetOutputPort());
  for (vtkPVDataSetAttributesInformation* arrays :
       {data->GetPointDataInformation(), data->GetCellDataInformation()}) {
    for (int n = 0; n < arrays->GetNumberOfArrays(); ++n)
      found.arrays.emplace_back(arrays->GetArrayInformation(n)->GetName());
  }
  return found;
}

QString valueShown(const Row& row) {
  if (!row.given.isEmpty()) return row.given;
  return std::isnan(row.value) ? QString() : QString::number(row.value, 'g', 10);
}

}  // namespace

pqKinemaParameters::pqKinemaParameters(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
    : pqPropertyWidget(proxy, parent),
      Table(new QTableWidget(0, columnCount, this)),
      PutBack(new QPushButton(tr("Use the Text's Values"), this)) {
  this->setShowLabel(false);
  this->Table->setObjectName("Table");
  this->Table->setHorizontalHeaderLabels({tr("Parameter"), tr("Value"), tr("In the text")});
  this->Table->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  this->Table->horizontalHeader()->setSectionResizeMode(textColumn, QHeaderView::Stretch);
  this->Table->horizontalHeader()->setHighlightSections(false);
  this->Table->verticalHeader()->hide();
  this->Table->verticalHeader()->setDefaultSectionSize(this->Table->verticalHeader()->minimumSectionSize());
  this->Table->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  this->Table->setSelectionMode(QAbstractItemView::SingleSelection);
  this->Table->setEditTriggers(QAbstractItemView::AllEditTriggers);
  this->Table->setWordWrap(false);
  this->PutBack->setObjectName("PutBack");
  this->PutBack->setToolTip(
      tr("Puts back every value that you have changed. To put back one, empty its cell."));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addWidget(this->Table);
  layout->addWidget(this->PutBack);

  const auto each = vtk::TakeSmartPointer(proxy->NewPropertyIterator());
  for (each->Begin(); each->IsAtEnd() == 0; each->Next()) {
    const QString name = each->GetKey();
    if (name.endsWith("Equations") || name == "Preset" || name == "Conditions")
      pqCoreUtilities::connect(each->GetProperty(), vtkCommand::UncheckedPropertyModifiedEvent, this,
                               SLOT(followTexts()));
  }
  // A run brings the spacing, and the input may have new arrays.
  pqCoreUtilities::connect(proxy, vtkCommand::UpdateDataEvent, this, SLOT(followTexts()));
  QObject::connect(this->Table, &QTableWidget::itemChanged, this, &pqKinemaParameters::takeValue);
  QObject::connect(this->PutBack, &QPushButton::clicked, this, &pqKinemaParameters::putBack);
  this->followTexts();
  this->addPropertyLink(this, "words", SIGNAL(wordsChanged()), property);
  this->setChangeAvailableAsChangeFinished(true);
}

QList<QVariant> pqKinemaParameters::words() const {
  QList<QVariant> words;
  for (const QString& word : this->List.words()) words << word;
  return words;
}

void pqKinemaParameters::setWords(const QList<QVariant>& words) {
  QStringList texts;
  for (const QVariant& word : words) texts << word.toString();
  this->List.setWords(texts);
  this->showRows();
}

void pqKinemaParameters::followTexts() {
  const QStringList before = this->List.words();
  this->List.follow(kinema::textsOf(this->proxy(), kinema::Values::Shown), surroundingsOf(this->proxy()));
  // Only an edit in the panel may drop a value. Apply, Undo and a script leave Parameters as they set it.
  const kinema::ModelTexts applied = kinema::textsOf(this->proxy(), kinema::Values::Applied);
  const bool isEdit = std::exchange(this->AppliedTexts, applied) == applied;
  if (!isEdit) this->List.setWords(before);
  this->showRows();
  if (this->List.words() != before) Q_EMIT this->wordsChanged();
}

void pqKinemaParameters::takeValue(QTableWidgetItem* cell) {
  if (this->IsShowing) return;
  this->List.set(this->Rows[cell->row()].name, cell->text().trimmed());
  this->showRows();
  Q_EMIT this->wordsChanged();
}

void pqKinemaParameters::putBack() {
  this->setWords({});
  Q_EMIT this->wordsChanged();
}

// The cells are kept, since one of them may be open for editing.
void pqKinemaParameters::showRows() {
  constexpr int mostRowsShown = 9;
  const QScopedValueRollback showing(this->IsShowing, true);
  this->Rows = this->List.rows();
  const auto count = int(this->Rows.size());
  this->Table->setRowCount(count);
  for (int n = 0; n < count; ++n) {
    const Row& row = this->Rows[n];
    const QString about = !row.isConstant            ? tr("(no such constant)")
                          : row.definition.isEmpty() ? tr("(not defined)")
                                                     : row.definition;
    const QStringList texts{row.name, valueShown(row), about};
    QFont font = this->font();
    font.setBold(!row.given.isEmpty());
    for (int column = 0; column < columnCount; ++column) {
      if (this->Table->item(n, column) == nullptr) this->Table->setItem(n, column, new QTableWidgetItem);
      QTableWidgetItem* cell = this->Table->item(n, column);
      cell->setText(texts[column]);
      cell->setToolTip("<qt>" + about.toHtmlEscaped() + "</qt>");
      if (column != valueColumn) cell->setFlags(Qt::ItemIsEnabled);
      if (column != textColumn) cell->setFont(font);
    }
  }
  this->Table->setFixedHeight(
      this->Table->horizontalHeader()->sizeHint().height() + 2 * this->Table->frameWidth() +
      std::min(count, mostRowsShown) * this->Table->verticalHeader()->defaultSectionSize());
  this->PutBack->setEnabled(!this->List.words().isEmpty());
  this->offerTracks();
}

void pqKinemaParameters::offerTracks() {
  QStringList offered;
  for (const Row& row : this->Rows) {
    // Each half-typed name would leave a property behind.
    if (!row.isConstant || (row.definition.isEmpty() && row.given.isEmpty())) continue;
    const std::string name = std::string(kinema::trackPrefix) + row.name.toStdString();
    vtkSMPropertyHelper(this->proxy(), name.c_str()).Set(std::isfinite(row.value) ? row.value : 0);
    offered << QString::fromStdString(name);
  }
  if (std::exchange(this->Tracks, offered) == offered) return;

  const auto each = vtk::TakeSmartPointer(this->proxy()->NewPropertyIterator());
  for (each->Begin(); each->IsAtEnd() == 0; each->Next()) {
    if (!kinema::constantOfTrack(each->GetKey()).empty())
      each->GetProperty()->SetAnimateable(offered.contains(each->GetKey()) ? 1 : 0);
  }
  // ParaView lists a source's properties only when the source is chosen.
  for (auto* list : pqCoreUtilities::mainWidget()->findChildren<pqAnimatablePropertiesComboBox*>()) {
    if (list->getCurrentProxy() != this->proxy()) continue;
    list->setSource(nullptr);
    list->setSource(this->proxy());
  }
}
