#pragma once

#include <memory>

class QWidget;

namespace kinema {

/// While it lives, takes the clicks on a widget without running Qt's event loop, which would start other
/// updates in the middle of one. It is an invisible X11 window over the widget, on a connection of its own.
class ClickCatcher {
public:
  /// Null where the window system is not X11, or the widget is hidden.
  static std::unique_ptr<ClickCatcher> over(const QWidget& widget);

  virtual ~ClickCatcher() = default;

  virtual bool wasClicked() = 0;
};

}  // namespace kinema
