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
from d3d2gl.backend.transfers import resolve_depth
from d3d2gl.frontend.bindings import Bindings
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase, index_below, referenced
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.frontend.state_block import IDirect3DStateBlock9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9, IDirect3DTexture9
from d3d2gl.observer import tolerate
from d3d2gl.state import blocks, dirty, tables
from d3d2gl.state.dirty import TEXTURES
from d3d2gl.state.tables import RENDER_DIRTY, SAMPLER_DIRTY, STAGE_DIRTY, sampler_dirty
from d3d2gl.state.vendor_codes import ALPHA_TO_COVERAGE, COVERAGE_CODES, FETCH4, FETCH4_CODES, POINT_SIZE_COMMANDS

_WHOLE = {int, bool}
_OTHER_KIND_OF_TEXTURE = dirty.TEXTURES | dirty.SAMPLING
#: The render states whose values are never commands.
_PLAIN_RENDER_DIRTY = {state: flags for state, flags in RENDER_DIRTY.items() if state != D3DRS_POINTSIZE}
_PALETTE_LIMIT = 65536
_KEPT_FLOATS = 256


class _FloatBits(dict[float, int]):
    """Programs set the same few floats again and again."""

    def __missing__(self, value: float) -> int:
        if len(self) >= _KEPT_FLOATS:
            self.clear()
        bits = state_value(value, "Value")
        if value:  # The two zeros are one key.
            self[value] = bits
        return bits


_float_bits = _FloatBits()


def _state_number(value: Any, group: type[ConstantGroup], known: dict[int, int], name: str) -> int | None:
    """None for a state that does not exist. Ports still set those of Direct3D 7 and 8, such as ZBIAS."""
    number = arguments.integer(value, name)
    if number not in known:
        tolerate("unknown-state", f"{name} is {number}, which is none of the {group.prefix}* states. It has no effect.")
        return None
    return number


def _stage_number(Stage: Any) -> int:
    """DXVK's tests found that Windows takes the last stage for any past it."""
    stage = arguments.dword(Stage, "Stage")
    if stage >= tables.STAGE_COUNT:
        tolerate("no-such-stage", f"Stage is {stage}, and there are {tables.STAGE_COUNT}. The last one is taken.")
    return min(stage, tables.STAGE_COUNT - 1)


def _sampler_number(value: Any, name: str) -> int | None:
    number = arguments.integer(value, name)
    if number not in tables.SAMPLERS:
        tolerate("no-such-sampler", f"{name} is {number}, not 0 to 15 or a D3DVERTEXTEXTURESAMPLERn. It has no effect.")
        return None
    return number


class States(DeviceBase):
    @checks_gate
    def SetRenderState(self, State: int, Value: int | float) -> int:
        """A float ``Value`` is stored as its bits."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetRenderState, self, State, Value)
        if type(Value) not in _WHOLE:
            Value = _float_bits[Value] if type(Value) is float else state_value(Value, "Value")
        state = self._written
        try:
            if state.render[State] == Value:
                return D3D_OK
            state.dirty |= _PLAIN_RENDER_DIRTY[State]
        except NOT_FOUND:
            State = arguments.integer(State, "State")
            if _state_number(State, D3DRENDERSTATETYPE, RENDER_DIRTY, "State") is None:
                if State in tables.RETIRED_RENDER_STATES:
                    self._retired_states[State] = arguments.dword(Value, "Value")
                return D3D_OK
            if State == D3DRS_POINTSIZE and Value in POINT_SIZE_COMMANDS:
                return self._obey_point_size_command(int(Value))
            state.dirty |= RENDER_DIRTY[State]
        state.render[State] = Value & 0xFFFFFFFF  # type: ignore[operator]
        return D3D_OK

    def _obey_point_size_command(self, code: int) -> int:
        state = self._written
        if code in COVERAGE_CODES:
            state.dirty |= RENDER_DIRTY[ALPHA_TO_COVERAGE]
            state.render[ALPHA_TO_COVERAGE] = COVERAGE_CODES[code]
        elif not state.is_recording:
            self._gate.admit("SetRenderState", self._resolve_depth)  # Unlike the rest of a setter, it uses OpenGL.
        return D3D_OK

    def _resolve_depth(self) -> None:
        if not resolve_depth(self._state.depth_stencil, self._state.textures[0]):
            tolerate(
                "resolve-depth", "RESZ needs texture 0 to have the depth surface's size and bits. Nothing is copied."
            )

    def GetRenderState(self, State: int) -> int:
        number = _state_number(State, D3DRENDERSTATETYPE, RENDER_DIRTY, "State")
        if number is None:
            return self._retired_states.get(arguments.integer(State, "State"), 0)
        return self._state.render[number]

    @checks_gate
    def SetTextureStageState(self, Stage: int, Type: int, Value: int | float) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetTextureStageState, self, Stage, Type, Value)
        if type(Value) not in _WHOLE:
            Value = _float_bits[Value] if type(Value) is float else state_value(Value, "Value")
        state = self._written
        try:
            if state.stages[Stage][Type] == Value:
                return D3D_OK
        except NOT_FOUND:
            Stage, number = _stage_number(Stage), _state_number(Type, D3DTEXTURESTAGESTATETYPE, STAGE_DIRTY, "Type")
            if number is None:
                return D3D_OK
            Type = number
        state.dirty |= STAGE_DIRTY[Type]
        state.stages[Stage][Type] = Value & 0xFFFFFFFF  # type: ignore[operator]
        return D3D_OK

    def GetTextureStageState(self, Stage: int, Type: int) -> int:
        stage, number = _stage_number(Stage), _state_number(Type, D3DTEXTURESTAGESTATETYPE, STAGE_DIRTY, "Type")
        return 0 if number is None else self._state.stages[stage][number]

    @checks_gate
    def SetSamplerState(self, Sampler: int, Type: int, Value: int | float) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetSamplerState, self, Sampler, Type, Value)
        if type(Value) not in _WHOLE:
            Value = _float_bits[Value] if type(Value) is float else state_value(Value, "Value")
        state = self._written
        try:
            states = state.samplers[Sampler]
            if states[Type] == Value:
                return D3D_OK
        except NOT_FOUND:
            sampler = _sampler_number(Sampler, "Sampler")
            number = _state_number(Type, D3DSAMPLERSTATETYPE, SAMPLER_DIRTY, "Type")
            if sampler is None or number is None:
                return D3D_OK
            states, Type = state.samplers[sampler], number
        new: int = Value & 0xFFFFFFFF  # type: ignore[operator]
        if Type == D3DSAMP_MIPMAPLODBIAS and new in FETCH4_CODES:
            Type, new = FETCH4, FETCH4_CODES[new]
        state.dirty |= sampler_dirty(states, Type, new)
        states[Type] = new
        return D3D_OK

    def GetSamplerState(self, Sampler: int, Type: int) -> int:
        sampler = _sampler_number(Sampler, "Sampler")
        number = _state_number(Type, D3DSAMPLERSTATETYPE, SAMPLER_DIRTY, "Type")
        return 0 if sampler is None or number is None else self._state.samplers[sampler][number]

    @checks_gate
    def SetTexture(self, Stage: int, pTexture: IDirect3DBaseTexture9 | None) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetTexture, self, Stage, pTexture)
        bound = self._binding.textures
        try:
            old = bound[Stage]
            if old is pTexture:
                return D3D_OK
        except NOT_FOUND:
            sampler = _sampler_number(Stage, "Stage")
            if sampler is None:
                self._own_or_none(pTexture, IDirect3DBaseTexture9, "pTexture")
                return D3D_OK
            Stage, old = sampler, bound.get(sampler)
        if (
            type(pTexture) is not IDirect3DTexture9
            or pTexture._gate is not self._gate
            or pTexture._pool == D3DPOOL_SCRATCH
        ):
            pTexture = self._own_or_none(pTexture, IDirect3DBaseTexture9, "pTexture")
            if pTexture and pTexture._pool == D3DPOOL_SCRATCH:
                tolerate("scratch-texture", "pTexture is in D3DPOOL_SCRATCH, which a device need not be able to read.")
        state, texture = self._written, None if pTexture is None else pTexture._storage
        if old is not None and texture is not None and old._storage.traits == texture.traits:
            state.dirty |= TEXTURES
        else:
            state.dirty |= _OTHER_KIND_OF_TEXTURE
        state.textures[Stage] = texture
        bound[Stage] = pTexture
        if old is not None and not old._count:
            old._destroy_if_unbound()
        return D3D_OK

    def GetTexture(self, Stage: int) -> Any:
        """The texture, with a reference added, or None."""
        sampler = _sampler_number(Stage, "Stage")
        return None if sampler is None else referenced(self._bound.textures[sampler])

    def ValidateDevice(self) -> int:
        """Returns the number of passes, which is one for every combination of states."""
        state = self._state
        uses_depth = any(state.render[s] for s in (D3DRS_ZENABLE, D3DRS_ZWRITEENABLE, D3DRS_STENCILENABLE))
        if uses_depth and state.depth_stencil and state.targets[0] and not fits(state.depth_stencil, state.targets[0]):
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
        number = self._written.palette = arguments.dword(PaletteNumber, "PaletteNumber")
        if number not in self._state.palettes:
            tolerate("no-such-palette", f"Palette {number} has no entries yet. Until it has, its textures are black.")
        self._written.dirty |= dirty.TEXTURES
        return D3D_OK

    def GetCurrentTexturePalette(self) -> int:
        return self._state.palette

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
        recording = blocks.predefined_recording(self._state, block_type)
        block = IDirect3DStateBlock9(self, recording, Bindings.of_block(block_type))
        block.Capture()
        return block

    def BeginStateBlock(self) -> int:
        self._require_not_recording()
        self._written, self._binding = self._state.new_recording(), Bindings()
        return D3D_OK

    def EndStateBlock(self) -> IDirect3DStateBlock9:
        if self._written is self._state:
            raise invalid_call("no state block is being recorded; call BeginStateBlock first")
        block = IDirect3DStateBlock9(self, self._written, self._binding)
        self._written, self._binding = self._state, self._bound
        return block
