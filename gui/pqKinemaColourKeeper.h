#pragma once

#include <QObject>

/// Keeps a Reaction Diffusion filter's colours meaningful. Other equations have other fields, so when the one
/// that it is coloured by is gone, this takes the first of the new ones.
class pqKinemaColourKeeper : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}
};
