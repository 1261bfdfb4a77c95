"""Vertex and pixel shaders."""

from __future__ import annotations

import functools
import weakref
from typing import TYPE_CHECKING, Any, overload

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null
from d3d2gl.api.errors import invalid_call
from d3d2gl.frontend.resource import deliver
from d3d2gl.frontend.unknown import DeviceChild

if TYPE_CHECKING:
    from d3d2gl.bytecode import Shader
    from d3d2gl.frontend.device.base import DeviceBase
    from d3d2gl.translate.programmable import Translation


@functools.lru_cache(maxsize=256)
def _translated(code: bytes) -> tuple[Shader, Translation]:
    """The same code gives the same object, so that a shader created again finds its programs."""
    from d3d2gl import bytecode  # Many applications never need these.
    from d3d2gl.translate import programmable

    try:
        shader = bytecode.decode(code)
    except bytecode.BytecodeError as error:
        raise invalid_call(f"pFunction is not valid bytecode: {error}") from None
    return shader, programmable.translate(shader)


class _Shader(DeviceChild):
    _storage: Translation
    _is_pixel: bool

    def __init__(self, device: DeviceBase, pFunction: Any) -> None:
        is_list = isinstance(pFunction, (list, tuple))
        tokens = arguments.number_array(pFunction, "u4", "pFunction") if is_list else pFunction
        shader, translation = _translated(bytes(arguments.readable(tokens, "pFunction")))
        if shader.is_pixel != self._is_pixel:
            found = "pixel" if shader.is_pixel else "vertex"
            raise invalid_call(
                f"pFunction, by its token at offset 0, is a {found} shader; use Create{found.title()}Shader"
            )
        limit = (device._state.pixel_floats if shader.is_pixel else device._state.vertex_floats).count
        if translation.float_constant_count > limit:
            raise invalid_call(
                f"pFunction reads c{translation.float_constant_count - 1}; this device has {limit} constants"
            )
        super().__init__(device, translation)
        self._code, programs = shader.code, device._renderer.programs
        programs.shader_created(translation)
        self._note_death = weakref.finalize(self, programs.released_shaders.append, translation)

    @overload
    def GetFunction(self, pData: Null = None) -> bytes: ...
    @overload
    def GetFunction(self, pData: Data) -> int: ...
    def GetFunction(self, pData: Data | Null = None) -> bytes | int:
        """Returns the bytecode. Given a buffer, fills it and returns the size."""
        return deliver(self._code, arguments.optional(pData))

    def _destroy(self) -> None:
        super()._destroy()
        self._note_death()
        self._device._renderer.programs.free_unused()


class IDirect3DVertexShader9(_Shader):
    _is_pixel = False


class IDirect3DPixelShader9(_Shader):
    _is_pixel = True
