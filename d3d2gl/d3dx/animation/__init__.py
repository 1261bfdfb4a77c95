"""Frame hierarchies, skinning, animation sets and the controller that plays them."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.animation.controller import *
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.files import *
from d3d2gl.d3dx.animation.frames import *
from d3d2gl.d3dx.animation.sets import *
from d3d2gl.d3dx.animation.skin import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
