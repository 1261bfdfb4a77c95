"""``D3DXCreateText``, and as much of GDI as it takes to give it a font."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.meshes.text.extrusion import *
from d3d2gl.d3dx.meshes.text.gdi import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name[0].isupper() and name != "TYPE_CHECKING"]
