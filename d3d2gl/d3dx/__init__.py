"""D3DX, Direct3D 9's utility library, built on d3d2gl's public API."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.animation import *
from d3d2gl.d3dx.buffer import *
from d3d2gl.d3dx.drawing2d import *
from d3d2gl.d3dx.effects import *
from d3d2gl.d3dx.general import *
from d3d2gl.d3dx.groups import *
from d3d2gl.d3dx.iids import *
from d3d2gl.d3dx.maths import *
from d3d2gl.d3dx.meshes import *
from d3d2gl.d3dx.rendering import *
from d3d2gl.d3dx.results import *
from d3d2gl.d3dx.shaders import *
from d3d2gl.d3dx.textures import *
from d3d2gl.d3dx.xfile import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name[0].isupper() and name != "TYPE_CHECKING"]
