"""The OpenGL calls that moderngl lacks, through ctypes."""

import ctypes
from collections.abc import Callable
from typing import Any

_TYPES: dict[str, Any] = {
    "i": ctypes.c_int,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "p": ctypes.c_void_p,
    "q": ctypes.c_uint64,
}
_FunctionType = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)

#: Only functions that take floats or bare addresses are listed. ctypes passes ints, bytes and its own arrays
#: correctly unaided, and twice as fast.
_PARAMETERS = {
    "BlendColor": "ffff",
    "ClearBufferfi": "iifi",
    "ClientWaitSync": "piq",
    "CompressedTexImage2D": "iiiiiiip",
    "CompressedTexSubImage2D": "iiiiiiiip",
    "DeleteSync": "p",
    "DepthRange": "dd",
    "DrawElementsInstancedBaseVertex": "iiipii",
    "GetTexImage": "iiiip",
    "MultiDrawArrays": "ippi",
    "MultiDrawElementsBaseVertex": "ipipip",
    "PolygonOffset": "ff",
    "SamplerParameterf": "iif",
    "TexSubImage2D": "iiiiiiiip",
    "TexSubImage3D": "iiiiiiiiiip",
    "VertexAttribPointer": "iiiiip",
    "WaitSync": "piq",
}
_RESULTS = {"ClientWaitSync": "i", "FenceSync": "p", "GetError": "i", "GetUniformLocation": "i"}


class GL:
    """``gl.BindTexture`` is ``glBindTexture``. Each function is loaded on first use."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self._load = load

    def __getattr__(self, name: str) -> Any:
        if not name[0].isupper():
            raise AttributeError(name)
        result = _TYPES[_RESULTS[name]] if name in _RESULTS else None
        function = _FunctionType(result)(self._load("gl" + name))
        function.argtypes = [_TYPES[code] for code in _PARAMETERS[name]] if name in _PARAMETERS else None
        setattr(self, name, function)
        return function


def floats(*values: float) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * len(values))(*values)


def ints(*values: int) -> ctypes.Array[ctypes.c_int]:
    return (ctypes.c_int * len(values))(*values)
