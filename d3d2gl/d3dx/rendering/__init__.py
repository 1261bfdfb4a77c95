"""D3DX's helpers for drawing into surfaces and environment maps."""

from d3d2gl.d3dx.rendering.cube_projection import *
from d3d2gl.d3dx.rendering.to_environment import *
from d3d2gl.d3dx.rendering.to_surface import *
