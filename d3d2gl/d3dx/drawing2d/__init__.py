"""D3DX's sprites, fonts and lines."""

from d3d2gl.d3dx.drawing2d.font import *
from d3d2gl.d3dx.drawing2d.line import *
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.d3dx.drawing2d.sprite import *
