"""DXUT, the framework of the DirectX SDK's samples, built on d3d2gl's public API."""

from d3d2gl.dxut.exports import *
from d3d2gl.dxut.exports import __all__ as __all__
