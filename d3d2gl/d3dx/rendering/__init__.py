"""D3DX's helpers for drawing into surfaces and environment maps."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.rendering.cube_projection import *
from d3d2gl.d3dx.rendering.to_environment import *
from d3d2gl.d3dx.rendering.to_surface import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
