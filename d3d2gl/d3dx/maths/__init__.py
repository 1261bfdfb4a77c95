"""D3DX's vectors, matrices, quaternions, planes, colours, half floats and spherical harmonics."""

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
