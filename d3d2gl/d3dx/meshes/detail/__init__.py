"""Levels of detail: simplification and progressive meshes."""

from d3d2gl.d3dx.meshes.detail.progressive import *
from d3d2gl.d3dx.meshes.detail.simplifying import *
