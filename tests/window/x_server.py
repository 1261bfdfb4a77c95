"""Plays the user and the window manager on the X server that DISPLAY names."""

import ctypes
import subprocess
from contextlib import contextmanager
from ctypes import c_char_p, c_int, c_long, c_ulong, c_void_p

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = c_void_p
xlib.XInternAtom.restype = xlib.XDefaultRootWindow.restype = c_ulong
display = c_void_p(xlib.XOpenDisplay(None))


class ClientMessage(ctypes.Structure):
    _fields_ = [
        ("type", c_int), ("serial", c_ulong), ("send_event", c_int), ("display", c_void_p), ("window", c_ulong),
        ("message_type", c_ulong), ("format", c_int), ("data", c_long * 24),
    ]  # fmt: skip


def atom(name):
    return c_ulong(xlib.XInternAtom(display, c_char_p(name.encode()), False))


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], check=True, capture_output=True, text=True).stdout.strip()


def find(window):
    return int(xdotool("search", "--name", f"^{window.title}$"))


def _geometry(window):
    values = [c_ulong(), *(c_int() for _ in range(6))]
    xlib.XGetGeometry(display, c_ulong(find(window)), *map(ctypes.byref, values))
    return [each.value for each in values[1:]]


def geometry(window):
    """Left, top, width and height in pixels, where there is no window manager."""
    return tuple(_geometry(window)[:4])


def depth(window):
    return _geometry(window)[5]


def cardinal(window, name):
    """A property of one 32-bit number."""
    unused, data = [ctypes.byref(c_ulong()) for _ in range(4)], ctypes.POINTER(c_ulong)()
    first_item = c_long(0), c_long(1), False, atom("CARDINAL")
    xlib.XGetWindowProperty(display, c_ulong(find(window)), atom(name), *first_item, *unused, ctypes.byref(data))
    return data[0] & 0xFFFFFFFF


@contextmanager
def window_manager():
    with subprocess.Popen(["openbox", "--startup", "echo ready"], stdout=subprocess.PIPE) as manager:
        try:
            manager.stdout.readline()
            yield
        finally:
            manager.terminate()


def click_close_button(window):
    target = find(window)
    event = ClientMessage(33, window=target, message_type=atom("WM_PROTOCOLS"), format=32)
    event.data[0] = atom("WM_DELETE_WINDOW").value
    xlib.XSendEvent(display, c_ulong(target), False, c_long(0), ctypes.byref(event))
    xlib.XSync(display, False)


def set_dpi(dpi):
    text, root = f"Xft.dpi: {dpi}\n".encode(), c_ulong(xlib.XDefaultRootWindow(display))
    xlib.XChangeProperty(display, root, atom("RESOURCE_MANAGER"), atom("STRING"), 8, 0, text, len(text))
    xlib.XSync(display, False)


def first_pixel(window):
    """As the window holds it, with its alpha."""
    xlib.XGetImage.restype = c_void_p
    image = xlib.XGetImage(display, c_ulong(window), 0, 0, 1, 1, c_long(-1), 2)
    return xlib.XGetPixel(c_void_p(image), 0, 0) & 0xFFFFFFFF
