"""D3DX's effects. Source and ``fx_2_0`` binaries load into one description, and one runtime serves both."""

from d3d2gl.d3dx.effects.compiler import *
from d3d2gl.d3dx.effects.creation import *
from d3d2gl.d3dx.effects.effect import *
from d3d2gl.d3dx.effects.listing import *
from d3d2gl.d3dx.effects.names import *
from d3d2gl.d3dx.effects.pool import *
from d3d2gl.d3dx.effects.texture_shader import *
from d3d2gl.d3dx.effects.values import *
