"""The OpenGL calls that moderngl lacks, through ctypes."""

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

_TYPES: dict[str, Any] = {
    "i": ctypes.c_int,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "p": ctypes.c_void_p,
    "q": ctypes.c_uint64,
}
_FunctionType = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)

#: All are in OpenGL 3.3 core.
FUNCTIONS = """
ActiveTexture BeginQuery BindBuffer BindFramebuffer BindRenderbuffer BindSampler BindTexture BindVertexArray BlendColor
BlendEquationSeparate BlendFuncSeparate BlitFramebuffer ClearBufferfi ClearBufferfv ClearBufferiv ClientWaitSync
ColorMaski CompressedTexImage2D CompressedTexSubImage2D CullFace DeleteFramebuffers DeleteQueries DeleteRenderbuffers
DeleteSamplers DeleteSync DeleteTextures DepthFunc DepthMask DepthRange Disable DisableVertexAttribArray
DrawArraysInstanced DrawBuffer DrawBuffers DrawElementsInstancedBaseVertex Enable EnableVertexAttribArray EndQuery
FenceSync Flush FramebufferRenderbuffer FramebufferTexture2D GenFramebuffers GenQueries GenRenderbuffers GenSamplers
GenTextures GenerateMipmap GetError GetFloatv GetQueryObjectui64v GetTexImage GetUniformLocation MultiDrawArrays
MultiDrawElementsBaseVertex PixelStorei PolygonMode PolygonOffset ProvokingVertex QueryCounter ReadBuffer
RenderbufferStorageMultisample SampleMaski SamplerParameterf SamplerParameterfv SamplerParameteri Scissor
StencilFuncSeparate StencilMask StencilOpSeparate TexBuffer TexImage2D TexImage3D TexParameteri TexParameteriv
TexSubImage2D TexSubImage3D Uniform1i Uniform4fv UseProgram VertexAttribDivisor VertexAttribPointer Viewport WaitSync
""".split()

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
    """``gl.BindTexture`` is ``glBindTexture``."""

    def __init__(self, load: Callable[[str], int]) -> None:
        for name in FUNCTIONS:
            result = _TYPES[_RESULTS[name]] if name in _RESULTS else None
            function = _FunctionType(result)(load("gl" + name))
            function.argtypes = [_TYPES[code] for code in _PARAMETERS[name]] if name in _PARAMETERS else None
            setattr(self, name, function)

    if TYPE_CHECKING:  # At run time, it would slow every look-up down.

        def __getattr__(self, name: str) -> Any: ...


def floats(*values: float) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * len(values))(*values)


def ints(*values: int) -> ctypes.Array[ctypes.c_int]:
    return (ctypes.c_int * len(values))(*values)
