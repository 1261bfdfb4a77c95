"""The ``.x`` format, whatever a file holds: reading, writing, templates and ``ID3DXFile``."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.xfile.file import *
from d3d2gl.d3dx.xfile.saving import *
from d3d2gl.d3dx.xfile.standard import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name[0].isupper() and name != "TYPE_CHECKING"]
