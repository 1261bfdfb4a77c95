"""Levels of detail: simplification and progressive meshes."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.meshes.detail.progressive import *
from d3d2gl.d3dx.meshes.detail.simplifying import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
