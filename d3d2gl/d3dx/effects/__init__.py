"""D3DX's effects. Source and ``fx_2_0`` binaries load into one description, and one runtime serves both."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.effects.compiler import *
from d3d2gl.d3dx.effects.creation import *
from d3d2gl.d3dx.effects.effect import *
from d3d2gl.d3dx.effects.listing import *
from d3d2gl.d3dx.effects.names import *
from d3d2gl.d3dx.effects.pool import *
from d3d2gl.d3dx.effects.texture_shader import *
from d3d2gl.d3dx.effects.values import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
