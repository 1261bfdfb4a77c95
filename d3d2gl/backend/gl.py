"""The OpenGL calls that moderngl lacks, through ctypes."""

import ctypes
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from d3d2gl.wsi.library import function_at

#: All are in OpenGL 3.3 core.
FUNCTIONS = """
ActiveTexture BeginQuery BindBuffer BindFramebuffer BindRenderbuffer BindSampler BindTexture BindVertexArray BlendColor
BlendEquationSeparate BlendFuncSeparate BlitFramebuffer BufferData CheckFramebufferStatus ClearBufferfi ClearBufferfv
ClearBufferiv ClientWaitSync ColorMaski CompressedTexImage2D CompressedTexSubImage2D CullFace DeleteFramebuffers
DeleteQueries DeleteRenderbuffers DeleteSamplers DeleteSync DeleteTextures DepthFunc DepthMask DepthRange Disable
DrawBuffers DrawElementsInstancedBaseVertex Enable EnableVertexAttribArray EndQuery FenceSync Finish Flush
FramebufferRenderbuffer FramebufferTexture2D GenFramebuffers GenQueries GenRenderbuffers GenSamplers GenTextures
GenerateMipmap GetError GetFloatv GetQueryObjectui64v GetQueryiv GetTexImage MultiDrawArrays MultiDrawElementsBaseVertex
PixelStorei PolygonMode PolygonOffset ProvokingVertex QueryCounter ReadBuffer RenderbufferStorageMultisample SampleMaski
SamplerParameterf SamplerParameterfv SamplerParameteri Scissor StencilFuncSeparate StencilMask StencilOpSeparate
TexBuffer TexImage2D TexImage3D TexParameteri TexParameteriv TexSubImage2D TexSubImage3D Uniform1i UseProgram
VertexAttribDivisor VertexAttribPointer Viewport WaitSync
""".split()

#: Only functions that take floats or bare addresses are listed. ctypes passes ints, bytes and its own arrays
#: correctly unaided, and twice as fast. To the others, a pointer is bytes, None, a ctypes array or a ``c_void_p``,
#: and a size or an offset is a ``c_ssize_t``: a bare int has 32 bits.
_PARAMETERS = {
    "BlendColor": "ffff",
    "ClearBufferfi": "iifi",
    "ClientWaitSync": "piq",
    "CompressedTexImage2D": "iiiiiiip",
    "CompressedTexSubImage2D": "iiiiiiiip",
    "DeleteSync": "p",
    "DepthRange": "dd",
    "GetTexImage": "iiiip",
    "PolygonOffset": "ff",
    "SamplerParameterf": "iif",
    "TexSubImage2D": "iiiiiiiip",
    "TexSubImage3D": "iiiiiiiiiip",
    "VertexAttribPointer": "iiiiip",
    "WaitSync": "piq",
}
_RESULTS = {
    "CheckFramebufferStatus": "i",
    "ClientWaitSync": "i",
    "FenceSync": "p",
    "GetError": "i",
}
#: These can wait for the driver or move much memory, so other threads run meanwhile. The rest keep the GIL, which is
#: quicker.
_SLOW = set(
    """BlitFramebuffer ClearTexSubImage ClientWaitSync CompressedTexImage2D CompressedTexSubImage2D Finish Flush
    GenerateMipmap GetQueryObjectui64v GetTexImage TexImage2D TexImage3D TexSubImage2D TexSubImage3D
    """.split()
)


class GL:
    """``gl.BindTexture`` is ``glBindTexture``."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self.add(load, *FUNCTIONS)

    def add(self, load: Callable[[str], int], *names: str) -> None:
        for name in names:
            signature = f"{_PARAMETERS.get(name, '')}:{_RESULTS.get(name, '')}"
            setattr(self, name, function_at(load("gl" + name), signature, keeps_gil=name not in _SLOW))

    if TYPE_CHECKING:  # At run time, it would slow every look-up down.

        def __getattr__(self, name: str) -> Any: ...


def floats(*values: float) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * len(values))(*values)


def ints(*values: int) -> ctypes.Array[ctypes.c_int]:
    return (ctypes.c_int * len(values))(*values)
