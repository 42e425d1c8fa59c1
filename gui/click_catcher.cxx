#include "click_catcher.h"

#include <QGuiApplication>
#include <QWidget>

#ifdef KINEMA_WITH_X11
// Last, since its macros break Qt's headers.
#include <X11/Xlib.h>

namespace {

class X11Catcher final : public kinema::ClickCatcher {
public:
  X11Catcher(Display* display, const QWidget& widget) : display_(display) {
    const qreal scale = widget.devicePixelRatioF();
    const QRect area(widget.mapTo(widget.window(), QPoint()) * scale, widget.size() * scale);
    XSetWindowAttributes attributes{};
    attributes.event_mask = ButtonPressMask;
    window_ = XCreateWindow(display, widget.window()->winId(), area.x(), area.y(), area.width(),
                            area.height(), 0, 0, InputOnly, nullptr, CWEventMask, &attributes);
    XMapRaised(display, window_);
    XSync(display, False);
  }
  ~X11Catcher() override { XCloseDisplay(display_); }  // also destroys the window
  X11Catcher(const X11Catcher&) = delete;
  X11Catcher& operator=(const X11Catcher&) = delete;

  bool wasClicked() override {
    XEvent press{};
    return XCheckWindowEvent(display_, window_, ButtonPressMask, &press) != 0;
  }

private:
  Display* display_;
  Window window_ = 0;
};

}  // namespace
#endif

std::unique_ptr<kinema::ClickCatcher> kinema::ClickCatcher::over([[maybe_unused]] const QWidget& widget) {
#ifdef KINEMA_WITH_X11
  if (QGuiApplication::platformName() == "xcb" && widget.isVisible() && !widget.size().isEmpty()) {
    if (Display* display = XOpenDisplay(nullptr)) return std::make_unique<X11Catcher>(display, widget);
  }
#endif
  return nullptr;
}
