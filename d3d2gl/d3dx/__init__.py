"""D3DX, Direct3D 9's utility library, built on d3d2gl's public API."""

from d3d2gl.d3dx.exports import *
from d3d2gl.d3dx.exports import __all__ as __all__
