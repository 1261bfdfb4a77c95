"""Direct3D's texel formats: how each lies in memory, and conversion to and from floats. Nothing here touches OpenGL."""

from d3d2gl.formats.arrays import to_bytes
from d3d2gl.formats.convert import decode, encode
from d3d2gl.formats.table import FORMATS, Kind, PixelFormat

__all__ = ["FORMATS", "Kind", "PixelFormat", "decode", "encode", "to_bytes"]
