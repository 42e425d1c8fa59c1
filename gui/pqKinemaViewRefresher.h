#pragma once

#include <QObject>

/// When FollowCamera moves a frustum, only the view whose camera moved is drawing. This redraws the other
/// views that show the result.
class pqKinemaViewRefresher : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}
};
