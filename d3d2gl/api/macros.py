"""Direct3D 9's macros as functions."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.arguments import dword
from d3d2gl.api.constants import (
    D3DDP_MAXTEXCOORD,
    D3DFVF_TEXTUREFORMAT1,
    D3DFVF_TEXTUREFORMAT2,
    D3DFVF_TEXTUREFORMAT3,
    D3DFVF_TEXTUREFORMAT4,
    D3DSI_COMMENTSIZE_MASK,
    D3DSI_COMMENTSIZE_SHIFT,
    D3DTS_WORLD,
)
from d3d2gl.api.enums import D3DDECLTYPE_UNUSED, D3DSIO_COMMENT, D3DSIO_END
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.structs import D3DVERTEXELEMENT9


def SUCCEEDED(hresult: int) -> bool:
    return not FAILED(hresult)


def FAILED(hresult: int) -> bool:
    return bool(dword(hresult, "hresult") & 0x80000000)


def MAKE_D3DHRESULT(code: int) -> int:
    return 0x88760000 | dword(code, "code")


def MAKE_D3DSTATUS(code: int) -> int:
    return 0x08760000 | dword(code, "code")


def _channel(value: Any, scale: int = 1) -> int:
    """A fraction is cut off, as C's casts do."""
    try:
        return (
            int(value * scale if isinstance(value, (int, float)) else arguments.real(value, "a channel") * scale) & 255
        )
    except (ValueError, OverflowError):  # NaN or infinity
        return 0


def D3DCOLOR_ARGB(a: int, r: int, g: int, b: int) -> int:
    if not type(a) is type(r) is type(g) is type(b) is int:
        a, r, g, b = map(_channel, (a, r, g, b))
    return (a & 255) << 24 | (r & 255) << 16 | (g & 255) << 8 | b & 255


def D3DCOLOR_RGBA(r: int, g: int, b: int, a: int) -> int:
    return D3DCOLOR_ARGB(a, r, g, b)


def D3DCOLOR_XRGB(r: int, g: int, b: int) -> int:
    return D3DCOLOR_ARGB(255, r, g, b)


def D3DCOLOR_AYUV(a: int, y: int, u: int, v: int) -> int:
    return D3DCOLOR_ARGB(a, y, u, v)


def D3DCOLOR_XYUV(y: int, u: int, v: int) -> int:
    return D3DCOLOR_ARGB(255, y, u, v)


def D3DCOLOR_COLORVALUE(r: float, g: float, b: float, a: float) -> int:
    return D3DCOLOR_ARGB(*(_channel(value, 255) for value in (a, r, g, b)))


def _texcoord_size(code: int, index: int) -> int:
    if dword(index, "index") >= D3DDP_MAXTEXCOORD:
        raise invalid_call(f"index is {index}; a vertex has texture coordinates 0 to {D3DDP_MAXTEXCOORD - 1}")
    return code << 2 * dword(index, "index") + 16


def D3DFVF_TEXCOORDSIZE1(index: int) -> int:
    return _texcoord_size(D3DFVF_TEXTUREFORMAT1, index)


def D3DFVF_TEXCOORDSIZE2(index: int) -> int:
    return _texcoord_size(D3DFVF_TEXTUREFORMAT2, index)


def D3DFVF_TEXCOORDSIZE3(index: int) -> int:
    return _texcoord_size(D3DFVF_TEXTUREFORMAT3, index)


def D3DFVF_TEXCOORDSIZE4(index: int) -> int:
    return _texcoord_size(D3DFVF_TEXTUREFORMAT4, index)


def D3DTS_WORLDMATRIX(index: int) -> int:
    return D3DTS_WORLD + dword(index, "index")


def D3DDECL_END() -> D3DVERTEXELEMENT9:
    return D3DVERTEXELEMENT9(0xFF, 0, D3DDECLTYPE_UNUSED, 0, 0, 0)


def D3DVS_VERSION(major: int, minor: int) -> int:
    return 0xFFFE0000 | dword(major, "major") << 8 | dword(minor, "minor")


def D3DPS_VERSION(major: int, minor: int) -> int:
    return 0xFFFF0000 | dword(major, "major") << 8 | dword(minor, "minor")


def D3DSHADER_VERSION_MAJOR(version: int) -> int:
    return dword(version, "version") >> 8 & 255


def D3DSHADER_VERSION_MINOR(version: int) -> int:
    return dword(version, "version") & 255


def D3DSHADER_COMMENT(dwords: int) -> int:
    return dword(dwords, "dwords") << D3DSI_COMMENTSIZE_SHIFT & D3DSI_COMMENTSIZE_MASK | D3DSIO_COMMENT


def D3DVS_END() -> int:
    return D3DSIO_END


def D3DPS_END() -> int:
    return D3DSIO_END


def _character_code(ch: str | int) -> int:
    if not isinstance(ch, (str, bytes)):
        return dword(ch, "a character") & 255
    if len(ch) != 1:
        raise invalid_call(f"each argument is one character, not {len(ch)}")
    return ord(ch) & 255


def MAKEFOURCC(ch0: str | int, ch1: str | int, ch2: str | int, ch3: str | int) -> int:
    return int.from_bytes(bytes(map(_character_code, (ch0, ch1, ch2, ch3))), "little")
