#pragma once

#include <QObject>

/// Gives each Kinema filter its menu's icon in the Pipeline Browser too. The XML cannot: without this plugin,
/// which holds the icons, ParaView would warn of each missing icon.
class pqKinemaPipelineIcons : public QObject {
  Q_OBJECT

public:
  using QObject::QObject;

  void startup();
  void shutdown() {}
};
