"""The ``.x`` format, whatever a file holds: reading, writing, templates and ``ID3DXFile``."""

from d3d2gl.d3dx.xfile.file import *
from d3d2gl.d3dx.xfile.saving import *
from d3d2gl.d3dx.xfile.standard import *
