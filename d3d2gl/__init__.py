"""Direct3D 9 on OpenGL."""

from d3d2gl.api import *
