#pragma once

#include "pqPropertyWidget.h"

class QLabel;

/// An information property as text that wraps, with the unit of its `KinemaUnit` hint.
class pqKinemaLabel : public pqPropertyWidget {
  Q_OBJECT

public:
  pqKinemaLabel(vtkSMProxy* proxy, vtkSMProperty* information, QWidget* parent = nullptr);

private Q_SLOTS:
  void refresh();

private:
  QLabel* Label;
};
