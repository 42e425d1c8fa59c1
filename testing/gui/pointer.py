"""A real mouse click on the test's own display. ParaView's player cannot act while a filter runs."""

from ctypes import CDLL, POINTER, byref, c_int, c_uint, c_ulong, c_void_p

xlib, xtest = CDLL("libX11.so.6"), CDLL("libXtst.so.6")
xlib.XOpenDisplay.restype = c_void_p
xlib.XDefaultRootWindow.restype = c_ulong
display = c_void_p(xlib.XOpenDisplay(None))
root = c_ulong(xlib.XDefaultRootWindow(display))


def children(window):
    found, count = POINTER(c_ulong)(), c_uint()
    xlib.XQueryTree(display, window, byref(c_ulong()), byref(c_ulong()), byref(found), byref(count))
    return [c_ulong(found[n]) for n in range(count.value)]


def geometry(window):
    """Left, top, width and height in the parent, and the depth, which is 0 for an invisible window."""
    left, top, width, height, border, depth = (c_int() for _ in range(6))
    xlib.XGetGeometry(
        display, window, byref(c_ulong()), *map(byref, (left, top, width, height, border, depth))
    )
    return left.value, top.value, width.value, height.value, depth.value


def click_abort():
    """Clicks on what takes the Abort button's clicks, which must be in the status bar."""
    main = max(children(root), key=lambda window: geometry(window)[2])
    main_left, main_top, _, main_height, _ = geometry(main)
    for left, top, width, height, depth in map(geometry, children(main)):
        if depth == 0 and width > 8 and top > main_height - 50:
            x, y = main_left + left + width // 2, main_top + top + height // 2
            xtest.XTestFakeMotionEvent(display, -1, x, y, c_ulong(0))
            for down in 1, 0:
                xtest.XTestFakeButtonEvent(display, 1, down, c_ulong(0))
            xlib.XSync(display, 0)
            return True
    return False
