"""``D3DXCreateText``, and as much of GDI as it takes to give it a font."""

from d3d2gl.d3dx.meshes.text.extrusion import *
from d3d2gl.d3dx.meshes.text.gdi import *
