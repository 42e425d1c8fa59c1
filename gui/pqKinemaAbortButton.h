#pragma once

#include <QObject>
#include <QTimer>
#include <memory>
#include <vector>

#include "click_catcher.h"
#include "vtkAlgorithm.h"
#include "vtkWeakPointer.h"

class pqPipelineSource;

/// Makes the status bar's Abort button stop a Kinema filter that runs in this process. ParaView 5.11 draws
/// the button, but never enables it.
class pqKinemaAbortButton : public QObject {
  Q_OBJECT

public:
  explicit pqKinemaAbortButton(QObject* parent = nullptr);

  void startup();
  void shutdown() {}

private:
  void watch(pqPipelineSource* source);
  void onProgress(vtkObject* caller, unsigned long, void*);
  void arm();
  void disarm();

  std::unique_ptr<kinema::ClickCatcher> Catcher;
  /// One Apply updates a filter several times, so a click counts until the window is idle again.
  QTimer WhenIdle;
  bool Clicked = false;
  std::vector<vtkWeakPointer<vtkAlgorithm>> Aborted;
};
