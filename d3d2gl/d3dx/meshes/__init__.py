"""D3DX's meshes: the mesh objects, the shapes, ``.x`` files and the functions that work on meshes."""

from d3d2gl.d3dx.meshes.base_mesh import *
from d3d2gl.d3dx.meshes.cleaning import *
from d3d2gl.d3dx.meshes.combining import *
from d3d2gl.d3dx.meshes.declarations import *
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.detail import *
from d3d2gl.d3dx.meshes.loading import *
from d3d2gl.d3dx.meshes.mesh import *
from d3d2gl.d3dx.meshes.npatches import *
from d3d2gl.d3dx.meshes.processing import *
from d3d2gl.d3dx.meshes.shapes import *
from d3d2gl.d3dx.meshes.strips import *
from d3d2gl.d3dx.meshes.tangents import *
from d3d2gl.d3dx.meshes.text import *
