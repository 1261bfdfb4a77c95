"""What a Direct3D application needs of Win32: a window, its messages, the keyboard, the mouse and the clock.

GLFW is loaded by the first real window, not by importing this package.
"""

from typing import TYPE_CHECKING

from d3d2gl.window.clock import GetTickCount as GetTickCount
from d3d2gl.window.clock import QueryPerformanceCounter as QueryPerformanceCounter
from d3d2gl.window.clock import QueryPerformanceFrequency as QueryPerformanceFrequency
from d3d2gl.window.clock import Sleep as Sleep
from d3d2gl.window.clock import timeGetTime as timeGetTime
from d3d2gl.window.codes import *
from d3d2gl.window.desktop import runs_headless as runs_headless
from d3d2gl.window.macros import *
from d3d2gl.window.messages import MSG as MSG
from d3d2gl.window.rectangles import *
from d3d2gl.window.win32 import *
from d3d2gl.window.win32_input import *
from d3d2gl.window.win32_placement import *
from d3d2gl.window.window import Window as Window

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name[0].isupper() and name not in ("Final", "TYPE_CHECKING")]
    __all__ += ["runs_headless", "timeGetTime"]
