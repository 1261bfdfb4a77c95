"""Frame hierarchies, skinning, animation sets and the controller that plays them."""

from d3d2gl.d3dx.animation.controller import *
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.files import *
from d3d2gl.d3dx.animation.frames import *
from d3d2gl.d3dx.animation.sets import *
from d3d2gl.d3dx.animation.skin import *
