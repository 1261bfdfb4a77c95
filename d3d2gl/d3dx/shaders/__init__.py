"""D3DX's shader functions: the compiler, the assembler, the disassembler, constant tables and queries."""

from d3d2gl.d3dx.shaders.assembler import *
from d3d2gl.d3dx.shaders.compiler import *
from d3d2gl.d3dx.shaders.constant_table import *
from d3d2gl.d3dx.shaders.disassembler import *
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.queries import *
