#pragma once

#include <QList>
#include <QVariant>

#include "parameter_list.h"
#include "pqPropertyWidget.h"

class QPushButton;
class QTableWidget;
class QTableWidgetItem;

/// A table of the constants in the texts that the panel shows, in which a value can be changed and put back.
/// It also offers each constant to the Animation View.
class pqKinemaParameters : public pqPropertyWidget {
  Q_OBJECT
  Q_PROPERTY(QList<QVariant> words READ words WRITE setWords NOTIFY wordsChanged)

public:
  pqKinemaParameters(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent = nullptr);

  QList<QVariant> words() const;
  void setWords(const QList<QVariant>& words);

Q_SIGNALS:
  void wordsChanged();

private Q_SLOTS:
  void followTexts();

private:
  void takeValue(QTableWidgetItem* cell);
  void putBack();
  void showRows();
  void offerTracks();

  kinema::ParameterList List;
  std::vector<kinema::ParameterList::Row> Rows;
  kinema::ModelTexts AppliedTexts;
  QStringList Tracks;
  bool IsShowing = false;
  QTableWidget* Table;
  QPushButton* PutBack;
};
