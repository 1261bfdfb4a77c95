"""Render, stage and sampler states, textures, palettes and state blocks.

The setters here are hot. Each first tries its arguments as they are, and only looks closer when that fails.
"""

import ctypes
from threading import get_ident
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.arguments import state_value
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.groups import ConstantGroup
from d3d2gl.api.names import *
from d3d2gl.backend.targets import fits
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase, index_below, referenced
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.frontend.state_block import IDirect3DStateBlock9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9
from d3d2gl.state import blocks, dirty, tables

_WHOLE = {int, bool}
_RENDER_DIRTY = tables.dirty_flags(tables.RENDER_STATES)
_STAGE_DIRTY = tables.dirty_flags(tables.STAGE_STATES)
_SAMPLER_DIRTY = tables.dirty_flags(tables.SAMPLER_STATES)
_TEXTURE_AND_PROGRAM = dirty.TEXTURES | dirty.PROGRAM
# Ports still set states of Direct3D 7 and 8, such as ZBIAS, which Windows ignores. Their numbers lie below these.
_RENDER_STATE_LIMIT, _STAGE_STATE_LIMIT = 256, 33
# They also switch off "the next stage" after the last, or all stages in a loop that runs too far.
_SWITCH_OFF_LIMIT = 32
_OPERATION_STATES = D3DTSS_COLOROP, D3DTSS_ALPHAOP
_PALETTE_LIMIT = 65536


def _state_number(
    value: Any, group: type[ConstantGroup], known: dict[int, int], name: str, ignored_below: int = 0
) -> int:
    number = arguments.integer(value, name)
    if number not in known and not 0 <= number < ignored_below:
        raise invalid_call(f"{name} is {number}; it must be a {group.__name__}, one of the {group.prefix}* constants")
    return number


def _sampler_number(value: Any, name: str) -> int:
    number = arguments.integer(value, name)
    if number not in tables.SAMPLERS:
        raise invalid_call(f"{name} is {number}; it must be from 0 to 15, or a D3DVERTEXTEXTURESAMPLERn")
    return number


class States(DeviceBase):
    @checks_gate
    def SetRenderState(self, State: int, Value: int | float) -> int:
        """A float ``Value`` is stored as its bits."""
        if self._gate.thread != get_ident():
            return self._gate.enter(States.SetRenderState, self, State, Value)
        state = self._written
        try:
            last = state.render_as_given[State]
            if last is Value or (type(last) is type(Value) and last == Value):
                return D3D_OK
        except NOT_FOUND:
            State = _state_number(State, D3DRENDERSTATETYPE, _RENDER_DIRTY, "State", _RENDER_STATE_LIMIT)
            if State not in _RENDER_DIRTY:
                return D3D_OK
        if type(Value) in _WHOLE:
            state.render[State], state.render_as_given[State] = Value & 0xFFFFFFFF, Value  # type: ignore[operator]
        else:
            bits = state.render[State] = state_value(Value, "Value")
            state.render_as_given[State] = Value if type(Value) is float else bits  # Other types can change later.
        state.dirty |= _RENDER_DIRTY[State]
        return D3D_OK

    def GetRenderState(self, State: int) -> int:
        number = _state_number(State, D3DRENDERSTATETYPE, _RENDER_DIRTY, "State", _RENDER_STATE_LIMIT)
        return self._state.render.get(number, 0)

    @checks_gate
    def SetTextureStageState(self, Stage: int, Type: int, Value: int | float) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(States.SetTextureStageState, self, Stage, Type, Value)
        if type(Value) not in _WHOLE:
            Value = state_value(Value, "Value")
        state = self._written
        try:
            if state.stages[Stage][Type] == Value:
                return D3D_OK
        except NOT_FOUND:
            switches_off = Value == D3DTOP_DISABLE and arguments.integer(Type, "Type") in _OPERATION_STATES
            if switches_off and tables.STAGE_COUNT <= arguments.integer(Stage, "Stage") < _SWITCH_OFF_LIMIT:
                return D3D_OK
            Stage = index_below(Stage, tables.STAGE_COUNT, "Stage")
            Type = _state_number(Type, D3DTEXTURESTAGESTATETYPE, _STAGE_DIRTY, "Type", _STAGE_STATE_LIMIT)
            if Type not in _STAGE_DIRTY:
                return D3D_OK
        state.stages[Stage][Type] = Value & 0xFFFFFFFF  # type: ignore[operator]
        state.dirty |= _STAGE_DIRTY[Type]
        return D3D_OK

    def GetTextureStageState(self, Stage: int, Type: int) -> int:
        stage = self._state.stages[index_below(Stage, tables.STAGE_COUNT, "Stage")]
        return stage.get(_state_number(Type, D3DTEXTURESTAGESTATETYPE, _STAGE_DIRTY, "Type", _STAGE_STATE_LIMIT), 0)

    @checks_gate
    def SetSamplerState(self, Sampler: int, Type: int, Value: int | float) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(States.SetSamplerState, self, Sampler, Type, Value)
        if type(Value) not in _WHOLE:
            Value = state_value(Value, "Value")
        state = self._written
        try:
            old = state.samplers[Sampler][Type]
        except NOT_FOUND:
            Sampler, old = _sampler_number(Sampler, "Sampler"), None
            Type = _state_number(Type, D3DSAMPLERSTATETYPE, _SAMPLER_DIRTY, "Type")
            state.dirty |= dirty.PROGRAM
        if old != Value:
            new = state.samplers[Sampler][Type] = Value & 0xFFFFFFFF  # type: ignore[operator]
            # Of the address modes, only this one is the shader's work.
            mirrors_once = old == D3DTADDRESS_MIRRORONCE or new == D3DTADDRESS_MIRRORONCE
            state.dirty |= _TEXTURE_AND_PROGRAM if mirrors_once else _SAMPLER_DIRTY[Type]
        return D3D_OK

    def GetSamplerState(self, Sampler: int, Type: int) -> int:
        sampler = self._state.samplers[_sampler_number(Sampler, "Sampler")]
        return sampler[_state_number(Type, D3DSAMPLERSTATETYPE, _SAMPLER_DIRTY, "Type")]

    @checks_gate
    def SetTexture(self, Stage: int, pTexture: IDirect3DBaseTexture9 | None) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(States.SetTexture, self, Stage, pTexture)
        state = self._written
        try:
            old = state.textures[Stage]
            if old is pTexture:
                return D3D_OK
        except NOT_FOUND:
            if pTexture is None and len(tables.PIXEL_SAMPLERS) <= arguments.integer(Stage, "Stage") < _SWITCH_OFF_LIMIT:
                return D3D_OK
            Stage = _sampler_number(Stage, "Stage")
            old = state.textures.get(Stage)
        if pTexture is not None:
            if not isinstance(pTexture, IDirect3DBaseTexture9) or pTexture._gate is not self._gate:
                self._own(pTexture, IDirect3DBaseTexture9, "pTexture")
            if pTexture._pool == D3DPOOL_SCRATCH:
                raise invalid_call("pTexture is in D3DPOOL_SCRATCH, which the device cannot read; use D3DPOOL_MANAGED")
            pTexture._bindings += 1
        state.textures[Stage] = pTexture
        alike = old and pTexture and old._storage.traits == pTexture._storage.traits
        state.dirty |= dirty.TEXTURES if alike else _TEXTURE_AND_PROGRAM
        if old is not None:
            old._unbind()
        return D3D_OK

    def GetTexture(self, Stage: int) -> Any:
        """The texture, with a reference added, or None."""
        return referenced(self._state.textures[_sampler_number(Stage, "Stage")])

    def ValidateDevice(self) -> int:
        """Returns the number of passes, which is one for every combination of states."""
        state = self._state
        uses_depth = any(state.render[s] for s in (D3DRS_ZENABLE, D3DRS_ZWRITEENABLE, D3DRS_STENCILENABLE))
        if uses_depth and state.depth_stencil and not fits(state.depth_stencil._storage, state.targets[0]._storage):
            cause = "the depth surface must be as large as the render target, and have its multisample type"
            raise failure(D3DERR_CONFLICTINGRENDERSTATE, cause)
        return 1

    def SetPaletteEntries(self, PaletteNumber: int, pEntries: Any) -> int:
        """``peFlags`` is the alpha."""
        number = index_below(PaletteNumber, _PALETTE_LIMIT, "PaletteNumber")
        entries = arguments.structures(PALETTEENTRY, pEntries, "pEntries", at_most=256)
        if len(entries) < 256:
            raise invalid_call(f"pEntries has {len(entries)} entries; a palette has 256")
        self._state.palettes[number] = b"".join(map(bytes, entries))
        self._state.dirty |= dirty.TEXTURES
        return D3D_OK

    def GetPaletteEntries(self, PaletteNumber: int) -> ctypes.Array[PALETTEENTRY]:
        return (PALETTEENTRY * 256).from_buffer_copy(self._state.palettes[self._palette_number(PaletteNumber)])

    def SetCurrentTexturePalette(self, PaletteNumber: int) -> int:
        self._written.values["palette"] = self._palette_number(PaletteNumber)
        self._written.dirty |= dirty.TEXTURES
        return D3D_OK

    def GetCurrentTexturePalette(self) -> int:
        return self._state.values["palette"]

    def _palette_number(self, PaletteNumber: Any) -> int:
        number = arguments.integer(PaletteNumber, "PaletteNumber")
        if number not in self._state.palettes:
            raise invalid_call(f"palette {number} does not exist; call SetPaletteEntries first")
        return number

    def CreateStateBlock(self, Type: int) -> IDirect3DStateBlock9:
        block_type = arguments.dword(Type, "Type")
        if block_type not in blocks.BLOCK_TYPES:
            raise invalid_call(f"Type is {block_type}; it must be D3DSBT_ALL, D3DSBT_PIXELSTATE or D3DSBT_VERTEXSTATE")
        self._require_not_recording()
        return IDirect3DStateBlock9(self, blocks.predefined_block(self._state, block_type))

    def BeginStateBlock(self) -> int:
        self._require_not_recording()
        self._written = self._state.empty_copy()
        return D3D_OK

    def EndStateBlock(self) -> IDirect3DStateBlock9:
        if self._written is self._state:
            raise invalid_call("no state block is being recorded; call BeginStateBlock first")
        recorded, self._written = self._written, self._state
        return IDirect3DStateBlock9(self, recorded)
