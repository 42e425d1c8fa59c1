#pragma once

#include <QObject>

/// Keeps colours meaningful. A filter whose first Apply failed gets its default display (first_look.h) once
/// it works. Reaction Diffusion's colour range grows during Play, and if the field that it is coloured by
/// disappears, it is coloured by the active scalars.
class pqKinemaColourKeeper : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}
};
