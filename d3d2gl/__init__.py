"""Direct3D 9 on OpenGL."""

from d3d2gl.api import *
from d3d2gl.translate.layout import fvf_dtype as fvf_dtype
from d3d2gl.translate.layout import fvf_stride as fvf_stride
from d3d2gl.translate.layout import fvf_to_declaration as fvf_to_declaration
