"""The keyboard, the mouse and the focus."""

import d3d2gl
from d3d2gl.win32 import handles
from d3d2gl.win32.memory import write_bytes
from d3d2gl.win32.system.exporting import *
from d3d2gl.win32.system.placement import Point
from d3d2gl.win32.system.queues import Hwnd


@export("user32")
def GetAsyncKeyState(key: Int) -> int:
    return d3d2gl.GetAsyncKeyState(key)


@export("user32")
def GetKeyState(key: Int) -> int:
    return d3d2gl.GetKeyState(key)


@export("user32")
def GetKeyboardState(states: Address) -> bool:
    write_bytes(states, d3d2gl.GetKeyboardState())
    return True


@export("user32")
def GetCursorPos(point: Point) -> bool:
    return bool(d3d2gl.GetCursorPos(point))


@export("user32")
def SetCursorPos(x: Int, y: Int) -> bool:
    d3d2gl.SetCursorPos(x, y)
    return True


@export("user32")
def ShowCursor(show: Int) -> int:
    return d3d2gl.ShowCursor(bool(show))


@export("user32")
def GetDoubleClickTime() -> int:
    return d3d2gl.GetDoubleClickTime()


@export("user32")
def SetCapture(top: Hwnd) -> int:
    return handles.handle_of(d3d2gl.SetCapture(top.window))


@export("user32")
def GetCapture() -> int:
    return handles.handle_of(d3d2gl.GetCapture())


@export("user32")
def ReleaseCapture() -> bool:
    d3d2gl.ReleaseCapture()
    return True


@export("user32", "", "GetActiveWindow", "GetForegroundWindow")
def GetFocus() -> int:
    return handles.handle_of(d3d2gl.GetFocus())


@export("user32", "", "SetActiveWindow")
def SetFocus(top: Hwnd) -> int:
    return handles.handle_of(d3d2gl.SetFocus(top.window))


@export("user32", "", "BringWindowToTop")
def SetForegroundWindow(top: Hwnd) -> bool:
    return d3d2gl.SetForegroundWindow(top.window)
