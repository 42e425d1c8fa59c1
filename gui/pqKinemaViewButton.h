#pragma once

#include "pqPropertyWidget.h"

/// FrustumCull's Use Active View. It acts at once, and can be undone and traced.
class pqKinemaViewButton : public pqPropertyWidget {
  Q_OBJECT

public:
  pqKinemaViewButton(vtkSMProxy* proxy, vtkSMProperty* command, QWidget* parent = nullptr);
};
