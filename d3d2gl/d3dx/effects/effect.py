"""``ID3DXEffect``."""

import weakref
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects import conversions
from d3d2gl.d3dx.effects.description import Description, code_of
from d3d2gl.d3dx.effects.lookups import HandleOrName, PassHandle
from d3d2gl.d3dx.effects.names import *
from d3d2gl.d3dx.effects.parameters import Parameter, add_reference, release
from d3d2gl.d3dx.effects.passes import Passes
from d3d2gl.d3dx.effects.pool import ID3DXEffectPool
from d3d2gl.d3dx.effects.storage import Change
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.shaders.types import SHADERS

if TYPE_CHECKING:
    from d3d2gl import IDirect3DDevice9

__all__ = ["ID3DXEffect", "ID3DXEffectStateManager"]

living_effects: "weakref.WeakSet[ID3DXEffect]" = weakref.WeakSet()


class ID3DXEffectStateManager:
    """What an effect calls in place of its device. Any object with the device's setters that the effect needs does.

    They are ``SetTransform``, ``SetMaterial``, ``SetLight``, ``LightEnable``, ``SetRenderState``, ``SetTexture``,
    ``SetTextureStageState``, ``SetSamplerState``, ``SetNPatchMode``, ``SetFVF``, and the setters of shaders and their
    constants, which get their data as bytes.
    """


class ParameterBlock:
    """The handle of recorded changes."""

    def __init__(self, changes: list[Change]) -> None:
        self.changes = changes


def _is_lost_with_device(texture: Any) -> bool:
    return hasattr(texture, "GetLevelDesc") and texture.GetLevelDesc(0).Pool == D3DPOOL_DEFAULT


class ID3DXEffect(Passes):
    def __init__(
        self, device: Any, description: Description, flags: int, pool: ID3DXEffectPool | None, skipped: frozenset[str]
    ) -> None:
        super().__init__(add_reference(device), description, add_reference(pool), skipped)
        self._creation_flags = flags
        self._blocks: set[ParameterBlock] = set()
        living_effects.add(self)

    def __repr__(self) -> str:
        return f"<ID3DXEffect of {self._description.origin}>"

    @explained
    def GetDevice(self) -> "IDirect3DDevice9":
        """Returns the device, with a reference added."""
        return add_reference(self._device)

    @explained
    def GetPool(self) -> ID3DXEffectPool | None:
        """Returns the pool, with a reference added, or None."""
        return add_reference(self._pool)

    def SetStateManager(self, pManager: object) -> int:
        """Passes set their states through this object from now on. ``End`` still restores them on the device."""
        old, self._manager = self._manager, add_reference(arguments.optional(pManager))
        release(old)
        if old is not self._manager:
            self._forget_plans()
        return D3D_OK

    @explained
    def GetStateManager(self) -> Any:
        """The application's own object, or None."""
        return add_reference(self._manager)

    def SetRawValue(self, hParameter: HandleOrName, pData: Data, ByteOffset: int, Bytes: int) -> int:
        """The data is laid out as registers are: four numbers to a vector, and four columns to a matrix."""
        parameter = self._numeric(hParameter)
        kind = parameter.type
        start, size = arguments.unsigned(ByteOffset, "ByteOffset"), arguments.unsigned(Bytes, "Bytes")
        values, data = conversions.as_array(kind, parameter.data), arguments.leading_bytes(pData, size, "pData")
        registers = np.zeros((len(values), 4 if kind.is_matrix else 1, 4), values.dtype)
        grids = registers.swapaxes(1, 2) if kind.is_matrix else registers
        if len(data) < size or start + size > registers.nbytes:
            cause = f"pData holds {len(data)} and {parameter} has {registers.nbytes}"
            raise invalid_call(f"{size} bytes at offset {start} were asked for, but {cause}")
        grids[:, : kind.rows, : kind.columns] = values
        registers.data.cast("B")[start : start + size] = data
        first, last = start // registers[0].nbytes, -(-(start + size) // registers[0].nbytes)
        return self._store(parameter, conversions.cropped(kind, grids[first:last]), first * kind.element.size)

    def SetArrayRange(self, hParameter: HandleOrName, Start: int, Stop: int) -> int:
        """Shaders get only the elements from ``Start`` through ``Stop`` of this array."""
        parameter = self._parameter(hParameter)
        elements = range(arguments.unsigned(Start, "Start"), arguments.dword(Stop, "Stop") + 1)
        if not elements or elements.start >= parameter.type.elements:
            raise invalid_call(f"{parameter} has no elements from {Start} to {Stop}")
        ranges = self._command_maker.array_ranges
        is_first, ranges[parameter.path] = parameter.path not in ranges, elements
        if is_first:
            self._command_maker.forget_shaders()
            self._forget_plans()
        self._changed |= parameter.bit
        return D3D_OK

    def BeginParameterBlock(self) -> int:
        """Until ``EndParameterBlock``, setters are recorded and change nothing."""
        if self._recording is not None:
            raise invalid_call("a parameter block is being recorded; call EndParameterBlock first")
        self._recording = []
        return D3D_OK

    def EndParameterBlock(self) -> ParameterBlock | None:
        if self._recording is None:
            return None
        block, self._recording = ParameterBlock(self._recording), None
        self._blocks.add(block)
        return block

    def ApplyParameterBlock(self, hParameterBlock: ParameterBlock | None) -> int:
        for parameter, offset, value in self._block(hParameterBlock).changes:
            if type(value) is bytes:
                self._store(parameter, value, offset)
            elif parameter.cell.objects.get(offset) is not value or self._recording is not None:
                self._store_object(parameter, offset, value)
        return D3D_OK

    def DeleteParameterBlock(self, hParameterBlock: ParameterBlock | None) -> int:
        block = self._block(hParameterBlock)
        self._blocks.remove(block)
        for change in block.changes:
            release(change.value)
        return D3D_OK

    @explained
    def CloneEffect(self, pDevice: "IDirect3DDevice9") -> "ID3DXEffect":
        """The clone starts with this effect's values, but with its textures only on the same device."""
        device = expect("IDirect3DDevice9", pDevice, "pDevice")
        if self._creation_flags & D3DXFX_NOT_CLONEABLE:
            raise failure(E_FAIL, "the effect was created with D3DXFX_NOT_CLONEABLE")
        clone = ID3DXEffect(device, self._description, self._creation_flags, self._pool, self._skipped)
        for own, theirs in zip(self._all_values(), clone._all_values(), strict=True):
            if own.cell is not theirs.cell:
                theirs.cell.data, bound = own.cell.data, () if device is self._device else own.cell.interfaces()
                for offset, value in own.cell.objects.items():
                    if offset not in bound:
                        theirs.cell.put_object(offset, value)
                    elif own.type.base in SHADERS:
                        theirs.cell.put_object(offset, code_of(value))
        return clone

    def OnLostDevice(self) -> int:
        """Lets go of the saved states, and of the textures in ``D3DPOOL_DEFAULT``."""
        self._drop_saved_states()
        for parameter in self._held:
            for offset, texture in parameter.cell.interfaces().items():
                if _is_lost_with_device(texture):
                    parameter.cell.put_object(offset, None)
                    self._changed |= parameter.bit
        return D3D_OK

    def OnResetDevice(self) -> int:
        """What ``OnLostDevice`` dropped is made again when it is next needed."""
        return D3D_OK

    def _shader_functions(self, handle: PassHandle) -> tuple[bytes | None, bytes | None]:
        return (None, None) if self._creation_flags & D3DXFX_NOT_CLONEABLE else super()._shader_functions(handle)

    def _all_values(self) -> list[Parameter]:
        """The parameters, and every annotation."""
        owners: list[Any] = [*self._parameters, *self._techniques, *self._passes]
        return self._parameters + [annotation for owner in owners for annotation in owner.annotations]

    def _block(self, handle: Any) -> ParameterBlock:
        if arguments.optional(handle) is not None and not isinstance(handle, ParameterBlock):
            raise wrong_type("hParameterBlock", "what EndParameterBlock returned", handle)
        if arguments.optional(handle) not in self._blocks:
            raise invalid_call("the parameter block is None, deleted, or another effect's")
        return handle  # type: ignore[no-any-return]

    def _free(self) -> None:
        living_effects.discard(self)
        self._drop_saved_states()
        self._planners.clear()
        recorded = [change.value for block in self._blocks for change in block.changes]
        recorded += [change.value for change in self._recording or ()]
        super()._free()
        for interface in (*recorded, *self._shaders.values(), self._manager, self._pool, self._device):
            release(interface)
