"""D3DX's textures: image files, conversion between formats and sizes, and mip chains."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.textures.computing import *
from d3d2gl.d3dx.textures.creation import *
from d3d2gl.d3dx.textures.loading import *
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.reading import *
from d3d2gl.d3dx.textures.requirements import *
from d3d2gl.d3dx.textures.saving import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3D")]
