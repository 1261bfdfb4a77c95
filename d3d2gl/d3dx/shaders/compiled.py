"""Reads the bytecode argument that D3DX's shader functions share. The decoder is imported on first use."""

from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

if TYPE_CHECKING:
    from d3d2gl.bytecode import Shader


def read_shader(function: Any, validate: bool = False) -> "Shader":
    """By default a shader need not be valid, only well formed, so that a faulty one can be looked at."""
    from d3d2gl.bytecode import BytecodeError, decoder

    reader = decoder.decode if validate else decoder.parse
    if isinstance(function, (list, tuple)):
        function = arguments.number_array(function, "u4", "the bytecode")
    try:
        return reader(arguments.readable(function, "the bytecode"))
    except BytecodeError as error:
        raise failure(D3DXERR_INVALIDDATA, str(error)) from None


def find_comment(shader: "Shader", four_cc: bytes) -> bytes | None:
    """What follows the code in the first comment that starts with it."""
    return next((comment[4:] for comment in shader.comments if comment[:4] == four_cc), None)
