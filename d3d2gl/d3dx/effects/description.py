"""What an effect file says, whether it came as source or as a binary. It never changes, so clones share it."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from d3d2gl.api.errors import D3DError
from d3d2gl.d3dx.shaders.compiled import leading_comments
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import Type
from d3d2gl.d3dx.shaders.variables import read_table

if TYPE_CHECKING:
    from d3d2gl.d3dx.effects.preshader import Preshader
    from d3d2gl.d3dx.effects.states import State

BINARY_TAG = (0xFEFF0901).to_bytes(4, "little")

#: The high half of a shader's version token.
STAGE_MARKS = {D3DXPT_PIXELSHADER: b"\xff\xff", D3DXPT_VERTEXSHADER: b"\xfe\xff"}


class ShaderCode:
    """Bytecode. That of source is compiled when it is first asked for."""

    def __init__(self, make: Callable[[], bytes]) -> None:
        self._make = make

    @staticmethod
    def of(code: bytes) -> "ShaderCode":
        return ShaderCode(lambda: code)

    @cached_property
    def code(self) -> bytes:
        return self._make()

    @property
    def is_pixel(self) -> bool:
        return self.code[2:4] == STAGE_MARKS[D3DXPT_PIXELSHADER]

    @property
    def is_for_software(self) -> bool:
        """Whether it was compiled as ``vs_2_sw`` or ``vs_3_sw``, and did not just outgrow another profile."""
        if self.is_pixel or self.code[0] != 0xFF:
            return False
        table = leading_comments(self.code)[0].get(b"CTAB")
        return table is None or read_table(table).target.endswith("sw")


def code_of(shader: Any) -> ShaderCode:
    """A parameter holds either its effect's code or a shader that the application has made."""
    return shader if isinstance(shader, ShaderCode) else ShaderCode.of(bytes(shader.GetFunction()))


class SamplerBlock:
    """A ``sampler_state``."""

    def __init__(self, assignments: tuple["Assignment", ...]) -> None:
        self.assignments = assignments


class Reference(NamedTuple):
    """A parameter, or a part of one."""

    path: str


class Selection(NamedTuple):
    """An element of an array, at an index that is computed."""

    path: str
    position: "Preshader"


class OutOfRange(D3DError):
    """A selection's index leads out of its array."""


class Assignment(NamedTuple):
    state: "State"
    slot: int
    """The number in brackets."""
    type: Type
    """Numbers are a matrix of the state's shape, with a column for each register. A constant has them packed column
    after column, and a preshader gives each column in one of its results."""
    value: "bytes | Reference | Selection | Preshader | ShaderCode | SamplerBlock | None"


class Variable(NamedTuple):
    """A parameter or an annotation."""

    name: str
    semantic: str | None
    type: Type
    data: bytes
    objects: dict[int, str | ShaderCode | SamplerBlock]
    """By their offsets in the data. ``NULL`` has no entry."""
    flags: int = 0
    annotations: tuple["Variable", ...] = ()
    has_default: bool = True


class Pass(NamedTuple):
    name: str | None
    annotations: tuple[Variable, ...]
    assignments: tuple[Assignment, ...]


class Technique(NamedTuple):
    name: str | None
    annotations: tuple[Variable, ...]
    passes: tuple[Pass, ...]


class Description(NamedTuple):
    origin: str
    """The file's name, for messages."""
    parameters: tuple[Variable, ...]
    techniques: tuple[Technique, ...]
    functions: tuple[str, ...] = ()
