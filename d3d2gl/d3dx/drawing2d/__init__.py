"""D3DX's sprites, fonts and lines."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.drawing2d.font import *
from d3d2gl.d3dx.drawing2d.line import *
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.d3dx.drawing2d.sprite import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name[0].isupper() and name != "TYPE_CHECKING"]
