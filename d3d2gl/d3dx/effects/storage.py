"""The part of ``ID3DXBaseEffect`` that stores changes, and that gets and sets strings, textures and shaders."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null
from d3d2gl.api.errors import D3DError, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import STAGE_MARKS
from d3d2gl.d3dx.effects.lookups import HandleOrName, Lookups
from d3d2gl.d3dx.effects.parameters import Parameter, add_reference
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import SAMPLERS, SHADERS, TEXTURES

if TYPE_CHECKING:
    from d3d2gl import IDirect3DBaseTexture9, IDirect3DPixelShader9, IDirect3DVertexShader9


class Change(NamedTuple):
    """A setter's work, as a parameter block records it."""

    parameter: Parameter
    offset: int
    value: Any
    """Bytes, or an object."""


def unfit(parameter: Parameter, wanted: str) -> D3DError:
    return invalid_call(f"{parameter} is not {wanted}")


class Storage(Lookups):
    _changed = 0
    """The bits of the parameters that were set since the device last got them."""
    _recording: list[Change] | None = None

    def SetString(self, hParameter: HandleOrName, pString: str | bytes) -> int:
        return self._set_objects(self._of_base(hParameter, [D3DXPT_STRING], "a string"), pString)

    @explained
    def GetString(self, hParameter: HandleOrName) -> str:
        """Returns the string."""
        return self._of_base(hParameter, [D3DXPT_STRING], "a string").object or ""

    def SetTexture(self, hParameter: HandleOrName, pTexture: "IDirect3DBaseTexture9 | Null") -> int:
        parameter = self._of_base(hParameter, TEXTURES, "a texture")
        if pTexture is parameter.object and self._recording is None:
            return D3D_OK
        return self._store_object(parameter, parameter.offset, self._checked(parameter, pTexture))

    @explained
    def GetTexture(self, hParameter: HandleOrName) -> "IDirect3DBaseTexture9 | None":
        """The texture, with a reference added, or None."""
        return add_reference(self._of_base(hParameter, TEXTURES, "a texture").object)  # type: ignore[no-any-return]

    @explained
    def GetPixelShader(self, hParameter: HandleOrName) -> "IDirect3DPixelShader9 | None":
        """Returns the shader, with a reference added, or None."""
        parameter = self._of_base(hParameter, [D3DXPT_PIXELSHADER], "a pixel shader")
        return self._object(parameter)  # type: ignore[no-any-return]

    @explained
    def GetVertexShader(self, hParameter: HandleOrName) -> "IDirect3DVertexShader9 | None":
        """Returns the shader, with a reference added, or None."""
        parameter = self._of_base(hParameter, [D3DXPT_VERTEXSHADER], "a vertex shader")
        return self._object(parameter)  # type: ignore[no-any-return]

    def _store(self, parameter: Parameter, data: bytes, offset: int = 0) -> int:
        if self._recording is not None:
            self._recording.append(Change(parameter, offset, data))
            return D3D_OK
        cell = parameter.cell
        if len(data) != len(cell.data):
            start = parameter.offset + offset
            data = cell.data[:start] + data + cell.data[start + len(data) :]
        cell.data = data
        self._changed |= parameter.bit
        return D3D_OK

    def _store_object(self, parameter: Parameter, offset: int, value: Any) -> int:
        """``offset`` counts from the start of the cell."""
        if self._recording is None:
            parameter.cell.put_object(offset, value)
            self._changed |= parameter.bit
        else:
            self._recording.append(Change(parameter, offset, add_reference(value)))
        return D3D_OK

    def _of_base(self, handle: HandleOrName, bases: Sequence[int], wanted: str) -> Parameter:
        parameter = self._parameter(handle)
        if parameter.type.base not in bases or parameter.type.elements:
            raise unfit(parameter, wanted)
        return parameter

    def _checked(self, parameter: Parameter, value: Any) -> Any:
        """An object as a cell holds it."""
        base = parameter.type.base
        if base == D3DXPT_STRING:
            return arguments.string(value, "the string")
        if (value := arguments.dereference(value)) is None:
            return None
        if base in TEXTURES:
            return expect("IDirect3DBaseTexture9", value, "the texture")
        if not hasattr(value, "GetFunction") or bytes(value.GetFunction()[2:4]) != STAGE_MARKS.get(base):
            raise wrong_type(f"the value of {parameter}", f"a {parameter.type.element}", value)
        return value

    def _set_objects(self, parameter: Parameter, given: Any) -> int:
        count, values = parameter.type.elements or 1, given if isinstance(given, (list, tuple)) else [given]
        if parameter.type.base in SAMPLERS:
            raise invalid_call(f"{parameter} cannot be set; set the texture that its sampler_state names")
        if len(values) < count:
            raise invalid_call(f"{parameter} takes {count} objects, but {len(values)} were given")
        for index, value in enumerate([self._checked(parameter, value) for value in values[:count]]):
            self._store_object(parameter, parameter.offset + 4 * index, value)
        return D3D_OK

    def _object(self, parameter: Parameter) -> Any:
        value, base = parameter.object, parameter.type.base
        if base in SAMPLERS:
            raise invalid_call(f"{parameter} has no value to get")
        if base in SHADERS and value:
            value = self._device_shader(value)
        return (value or "") if base == D3DXPT_STRING else add_reference(value)

    def _device_shader(self, shader: Any) -> Any:
        raise invalid_call("an effect compiler has no device to create shaders on")
