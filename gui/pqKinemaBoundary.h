#pragma once

#include "pqIntVectorPropertyWidget.h"

/// The boundary selector for one face, hidden while the input is flat along that axis, unless the user has
/// set it. A decorator in the XML would do, but ParaView warns of one that no plugin provides.
class pqKinemaBoundary : public pqIntVectorPropertyWidget {
  Q_OBJECT

public:
  pqKinemaBoundary(vtkSMProxy* proxy, vtkSMProperty* face, QWidget* parent = nullptr);
};
