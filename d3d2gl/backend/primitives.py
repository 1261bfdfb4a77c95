"""Direct3D's primitive types, as a draw needs them."""

from d3d2gl.api.names import *
from d3d2gl.backend.gl_enums import *
from d3d2gl.translate.shapes import PRIMITIVE_TYPES


class Primitive:
    __slots__ = ("extra", "mode", "step", "topology", "type")

    def __init__(self, primitive_type: int, mode: int) -> None:
        self.type, self.mode = primitive_type, mode
        self.topology, self.step = PRIMITIVE_TYPES[primitive_type]
        #: n primitives take ``n * step + extra`` vertices. It is 0 for a list.
        self.extra = self.topology - self.step

    def cut_to(self, available: int) -> int:
        """How many of this many vertices, or indices, make whole primitives."""
        return available - (available - self.extra) % self.step if available >= self.topology else 0


PRIMITIVES = {
    primitive_type: Primitive(primitive_type, mode)
    for primitive_type, mode in {
        D3DPT_POINTLIST: GL_POINTS,
        D3DPT_LINELIST: GL_LINES,
        D3DPT_LINESTRIP: GL_LINE_STRIP,
        D3DPT_TRIANGLELIST: GL_TRIANGLES,
        D3DPT_TRIANGLESTRIP: GL_TRIANGLE_STRIP,
        D3DPT_TRIANGLEFAN: GL_TRIANGLE_FAN,
    }.items()
}
#: By topology.
LISTS = {primitive.topology: primitive for primitive in PRIMITIVES.values() if not primitive.extra}
