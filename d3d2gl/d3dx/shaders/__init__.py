"""D3DX's shader functions: the compiler, the assembler, the disassembler, constant tables and queries."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.shaders.assembler import *
from d3d2gl.d3dx.shaders.compiler import *
from d3d2gl.d3dx.shaders.constant_table import *
from d3d2gl.d3dx.shaders.disassembler import *
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.queries import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
