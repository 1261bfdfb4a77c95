"""Win32's macros for the halves of ``wParam`` and ``lParam``."""

from d3d2gl.api.arguments import integer
from d3d2gl.api.structs import POINT


def _signed(word: int) -> int:
    return word - (word & 0x8000) * 2


def LOWORD(value: int) -> int:
    """Unsigned, as in C. A mouse position can be negative, so take that with ``GET_X_LPARAM``."""
    return integer(value, "value") & 0xFFFF


def HIWORD(value: int) -> int:
    return integer(value, "value") >> 16 & 0xFFFF


def LOBYTE(value: int) -> int:
    return LOWORD(value) & 0xFF


def HIBYTE(value: int) -> int:
    return LOWORD(value) >> 8


def MAKEWORD(low: int, high: int) -> int:
    return LOBYTE(low) | LOBYTE(high) << 8


def MAKELONG(low: int, high: int) -> int:
    return LOWORD(low) | LOWORD(high) << 16


def GET_X_LPARAM(lParam: int) -> int:
    return _signed(LOWORD(lParam))


def GET_Y_LPARAM(lParam: int) -> int:
    return _signed(HIWORD(lParam))


def MAKEPOINTS(lParam: int) -> POINT:
    return POINT(GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam))


def GET_WHEEL_DELTA_WPARAM(wParam: int) -> int:
    return _signed(HIWORD(wParam))


MAKELPARAM = MAKEWPARAM = MAKELONG
GET_KEYSTATE_WPARAM = LOWORD
GET_XBUTTON_WPARAM = HIWORD
