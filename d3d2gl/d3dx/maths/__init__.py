"""D3DX's vectors, matrices, quaternions, planes, colours, half floats and spherical harmonics."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.maths.arrays import *
from d3d2gl.d3dx.maths.bounds import *
from d3d2gl.d3dx.maths.colours import *
from d3d2gl.d3dx.maths.halves import *
from d3d2gl.d3dx.maths.harmonics import *
from d3d2gl.d3dx.maths.matrices import *
from d3d2gl.d3dx.maths.matrix_stack import *
from d3d2gl.d3dx.maths.planes import *
from d3d2gl.d3dx.maths.projections import *
from d3d2gl.d3dx.maths.quaternions import *
from d3d2gl.d3dx.maths.scalars import *
from d3d2gl.d3dx.maths.values import *
from d3d2gl.d3dx.maths.vectors import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
