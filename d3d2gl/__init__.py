"""Direct3D 9 on OpenGL. ``from d3d2gl import *`` takes the place of ``#include <d3d9.h>``."""

from d3d2gl.exports import *
from d3d2gl.exports import __all__ as __all__

__version__ = "0.3.0"
