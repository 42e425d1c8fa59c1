#pragma once

#include "pqPropertyWidget.h"

class QPlainTextEdit;

/// A text with numbered lines, and a list of the examples in the property's `KinemaExample` hints.
class pqKinemaEditor : public pqPropertyWidget {
  Q_OBJECT
  Q_PROPERTY(QString text READ text WRITE setText NOTIFY textChanged)

public:
  pqKinemaEditor(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent = nullptr);

  QString text() const;
  void setText(const QString& text);

Q_SIGNALS:
  void textChanged();

private:
  QPlainTextEdit* Editor;
};
