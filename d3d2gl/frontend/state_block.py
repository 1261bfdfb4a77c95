"""State blocks. Their objects go through the device's ordinary setters, and their values through ``state.blocks``."""

from __future__ import annotations

from threading import get_ident
from typing import TYPE_CHECKING, Any

from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import DrawState
from d3d2gl.frontend.bindings import Bindings, bind
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.frontend.unknown import DeviceChild
from d3d2gl.state.blocks import Block
from d3d2gl.state.device_state import DeviceState

if TYPE_CHECKING:
    from d3d2gl.frontend.device import IDirect3DDevice9


def stream_places(state: DrawState, bindings: Bindings) -> dict[int, tuple[int, int]]:
    """The offset and the stride of each stream that the bindings have."""
    return {stream: (state.offsets[stream], state.streams[stream][1]) for stream in bindings.streams}


class IDirect3DStateBlock9(DeviceChild):
    _storage: Block
    _device: IDirect3DDevice9

    def __init__(self, device: Any, recorded: DeviceState, held: Bindings, places: dict[int, tuple[int, int]]) -> None:
        super().__init__(device, Block(recorded, device._state))
        self._held, self._places = held, places
        for slots in held.tables():
            for child in filter(None, slots.values()):
                child._bind()
        self._tables = [pair for pair in zip(held.tables(), device._bound.tables(), strict=True) if pair[0]]

    @checks_gate
    def Capture(self) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(IDirect3DStateBlock9.Capture, self)
        device = self._device
        if device._written.is_recording:
            device._require_not_recording()
        self._storage.capture()
        for held, bound in self._tables:
            for slot in held:
                if held[slot] is not bound[slot]:
                    bind(held, slot, bound[slot])
        if self._held.streams:
            self._places = stream_places(device._state, self._held)
        return D3D_OK

    @checks_gate
    def Apply(self) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(IDirect3DStateBlock9.Apply, self)
        device, held = self._device, self._held
        if device._written.is_recording:
            device._require_not_recording()
        self._storage.apply()
        if held.textures:
            bound = device._bound.textures
            for sampler, texture in held.textures.items():
                if texture is not bound[sampler]:
                    device.SetTexture(sampler, texture)
        if held.pixel_shader:
            device.SetPixelShader(held.pixel_shader[0])
        if held.vertex_shader:
            device.SetVertexShader(held.vertex_shader[0])
        if held.declaration and held.declaration[0]:  # Windows does not apply a null declaration.
            device.SetVertexDeclaration(held.declaration[0])
        if held.indices:
            device.SetIndices(held.indices[0])
        if held.streams:
            places = stream_places(device._state, held)
            for stream, buffer in held.streams.items():
                if buffer is not device._bound.streams[stream] or self._places[stream] != places[stream]:
                    offset, stride = self._places[stream]
                    device._state.streams[stream], device._state.offsets[stream] = (None, stride), offset
                    device.SetStreamSource(stream, buffer, offset, stride)
        return D3D_OK

    def _destroy(self) -> None:
        for held, _ in self._tables:
            for slot in held:
                bind(held, slot, None)
        super()._destroy()
