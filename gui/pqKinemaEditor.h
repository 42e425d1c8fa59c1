#pragma once

#include "pqPropertyWidget.h"

class QComboBox;
class QPlainTextEdit;
class vtkPVXMLElement;

/// A text with numbered lines, and a list of the examples in the property's `KinemaExample` hints. An example
/// with `needs_flow` can be chosen only while the filter has a velocity. In each, a point at (0, 0, 0) is
/// moved to the middle of the input. A filter with Equations offers only those with `for_equations`, in which
/// FIELD stands for its first field.
class pqKinemaEditor : public pqPropertyWidget {
  Q_OBJECT
  Q_PROPERTY(QString text READ text WRITE setText NOTIFY textChanged)

public:
  pqKinemaEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent = nullptr);

  QString text() const;
  void setText(const QString& text);

Q_SIGNALS:
  void textChanged();

private Q_SLOTS:
  void listExamples();

private:
  void takeExample(int index);

  vtkPVXMLElement* Hints;
  QPlainTextEdit* Editor;
  QComboBox* Examples;
  /// The text just after an example was put into an empty editor.
  QString UneditedExample;
};
