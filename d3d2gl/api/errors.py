"""The errors that calls raise. Each message starts with the name of the call that the application made."""

import sys
from types import FrameType

from d3d2gl.api.constants import D3DERR_INVALIDCALL

_result_names: dict[int, str] = {}


class D3DError(Exception):
    """A failed call. ``hresult`` is the unsigned code that Direct3D would have returned."""

    def __init__(self, hresult: int, message: str) -> None:
        super().__init__(hresult, message)
        self.hresult = hresult
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({result_name(self.hresult)})"


def register_results(namespace: dict[str, object]) -> None:
    """Teaches ``result_name`` the result codes among these constants."""
    prefixes = ("D3D_OK", "S_FALSE", "D3DOK_", "D3DERR_", "E_", "D3DXERR_", "D3DXFERR_", "DIERR_")
    _result_names.update({v: name for name, v in namespace.items() if name.startswith(prefixes) and isinstance(v, int)})


def result_name(hresult: int) -> str:
    """The name of a result code, such as ``"D3DERR_INVALIDCALL"``."""
    return _result_names.get(hresult & 0xFFFFFFFF, f"0x{hresult & 0xFFFFFFFF:08X}")


def _name_the_call(cause: str) -> str:
    """Reads the call's name off the stack, so that checks need not be told it and cost nothing until they fail."""
    call = ""
    frame: FrameType | None = sys._getframe(1)
    while frame and frame.f_globals.get("__name__", "").startswith(("d3d2gl.", "contextlib")):
        if frame.f_code.co_name[0].isupper():
            call = frame.f_code.co_name
        frame = frame.f_back
    return f"{call}: {cause}" if call and not cause.startswith(f"{call}:") else cause


def failure(hresult: int, cause: str) -> D3DError:
    """The error to raise for a call that fails with this code."""
    return D3DError(hresult, _name_the_call(cause))


def invalid_call(cause: str) -> D3DError:
    """The error to raise for an argument or an order of calls that Direct3D refuses."""
    return failure(D3DERR_INVALIDCALL, cause)


def wrong_type(argument: str, expected: str, value: object) -> TypeError:
    """The error to raise for an argument that a C compiler would have refused."""
    return TypeError(_name_the_call(f"{argument} must be {expected}, not {type(value).__name__}"))


register_results(vars(sys.modules["d3d2gl.api.constants"]))
