"""D3DX's textures: image files, conversion between formats and sizes, and mip chains."""

from d3d2gl.d3dx.textures.computing import *
from d3d2gl.d3dx.textures.creation import *
from d3d2gl.d3dx.textures.loading import *
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.reading import *
from d3d2gl.d3dx.textures.requirements import *
from d3d2gl.d3dx.textures.saving import *
