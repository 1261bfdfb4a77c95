"""Reads the bytecode argument that D3DX's shader functions share. The decoder is imported on first use."""

import struct
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3DSIO_COMMENT
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA

if TYPE_CHECKING:
    from d3d2gl.bytecode import Shader

MAX_COMMENT_WORDS = 0x7FFF
#: The high halves of the version tokens of preshaders and texture shaders, which are nothing but comments.
EXPRESSION_MARK, TEXTURE_SHADER_MARK = b"XF", b"XT"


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


def comment_of(function: Any, four_cc: bytes) -> bytes | None:
    """The same, for a texture shader too."""
    if not isinstance(function, (list, tuple)):
        code = arguments.readable(function, "the bytecode")
        if code[2:4] in (EXPRESSION_MARK, TEXTURE_SHADER_MARK):
            return leading_comments(bytes(code))[0].get(four_cc)
    return find_comment(read_shader(function), four_cc)


def leading_comments(code: bytes) -> tuple[dict[bytes, bytes], int]:
    """The comments after a version token, and where they end. Those that share a four-character code are joined."""
    parts: dict[bytes, list[bytes]] = {}
    position = 4
    while code[position : position + 2] == D3DSIO_COMMENT.to_bytes(2, "little"):
        start = position + 4
        position = start + 4 * (int.from_bytes(code[position + 2 : start], "little") & MAX_COMMENT_WORDS)
        parts.setdefault(code[start : start + 4], []).append(code[start + 4 : position])
    return {name: b"".join(each) for name, each in parts.items()}, position


def encode_comments(comments: dict[bytes, bytes]) -> bytes:
    """A comment's length has 15 bits, so a long one takes several."""
    encoded, most = [], 4 * (MAX_COMMENT_WORDS - 1)
    for name, data in comments.items():
        padded = data + bytes(-len(data) % 4)
        for piece in (padded[start : start + most] for start in range(0, len(padded), most)):
            encoded.append(struct.pack("<2H", D3DSIO_COMMENT, len(piece) // 4 + 1) + name + piece)
    return b"".join(encoded)
