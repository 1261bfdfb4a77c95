"""The part of Windows' own DLLs that makes a window, pumps its messages, reads input and tells the time."""

from d3d2gl.win32.system import decoration, gdi, input, kernel, messages, placement, windows
from d3d2gl.win32.system.exporting import exports

__all__ = ["decoration", "exports", "gdi", "input", "kernel", "messages", "placement", "windows"]
