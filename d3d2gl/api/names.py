"""Direct3D 9's names, for the package's own star imports. From a package, each would take ten times as long."""

from typing import TYPE_CHECKING

from d3d2gl.api import c_memory
from d3d2gl.api.c_memory import *
from d3d2gl.api.c_types import *
from d3d2gl.api.constants import *
from d3d2gl.api.enums import *
from d3d2gl.api.errors import D3DError as D3DError
from d3d2gl.api.groups import *
from d3d2gl.api.iids import *
from d3d2gl.api.macros import *
from d3d2gl.api.structs import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3D", "IID_")) or name.isupper() and name != "TYPE_CHECKING"]
    __all__ += c_memory.__all__
