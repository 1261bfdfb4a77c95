"""Render, stage and sampler states, textures, palettes and state blocks.

The setters here are hot. Each looks its state up as it comes, and reads it more closely only if that finds nothing.
"""

import ctypes
from threading import get_ident
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer, Null, Real, Struct
from d3d2gl.api.arguments import state_value
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.groups import ConstantGroup
from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import DEPTH, DrawState
from d3d2gl.backend.framebuffers import fits
from d3d2gl.backend.transfers import resolve_depth
from d3d2gl.frontend.bindings import Bindings
from d3d2gl.frontend.device.base import NOT_A_KEY, DeviceBase, referenced, whole_number
from d3d2gl.frontend.gate import checks_gate, getter
from d3d2gl.frontend.state_block import IDirect3DStateBlock9, stream_places
from d3d2gl.frontend.textures import IDirect3DBaseTexture9, IDirect3DTexture9
from d3d2gl.observer import tolerate
from d3d2gl.state import blocks, dirty, tables
from d3d2gl.state.dirty import PROGRAM, TEXTURES
from d3d2gl.state.vendor_codes import ALPHA_TO_COVERAGE, COVERAGE_CODES, FETCH4, FETCH4_CODES, POINT_SIZE_COMMANDS
from d3d2gl.state.words import RENDER, SAMPLERS, STAGES, TEXTURE_TRAITS, Slot

#: The render states whose values are never commands.
_PLAIN_RENDER: dict[object, Slot] = {state: slot for state, slot in RENDER.items() if state != D3DRS_POINTSIZE}
#: Values that may make a sampler state the shader's work.
_SHADERS_SAMPLER_VALUES = {D3DTADDRESS_MIRRORONCE, *FETCH4_CODES}
_PALETTE_LIMIT = 65536


def _slot(value: Integer, group: type[ConstantGroup], slots: dict[int, Slot], name: str) -> Slot | None:
    """None for a state that does not exist. Ports still set those of Direct3D 7 and 8, such as ZBIAS."""
    number = value if type(value) is int else arguments.integer(value, name)
    if number not in slots:
        tolerate("unknown-state", f"{name} is {number}, which is none of the {group.prefix}* states. It has no effect.")
    return slots.get(number)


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


def _stage_slot(Stage: Integer, Type: Integer) -> Slot | None:
    return _slot(Type, D3DTEXTURESTAGESTATETYPE, STAGES[_stage_number(Stage)], "Type")


def _sampler_slot(Sampler: Integer, Type: Integer) -> Slot | None:
    sampler = _sampler_number(Sampler, "Sampler")
    slot = _slot(Type, D3DSAMPLERSTATETYPE, SAMPLERS[sampler or 0], "Type")
    return None if sampler is None else slot


class States(DeviceBase):
    @checks_gate
    def SetRenderState(self, State: Integer, Value: Real) -> int:
        """A float ``Value`` is stored as its bits."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetRenderState, self, State, Value)
        if type(Value) is not int and type(Value) is not bool:
            Value = state_value(Value, "Value")
        try:
            word, flags = _PLAIN_RENDER[State]
        except NOT_A_KEY:
            return self._set_other_render_state(arguments.integer(State, "State"), Value & 0xFFFFFFFF)
        state = self._written
        if state.words[word] != Value:
            state.dirty |= flags
            state.words[word] = Value & 0xFFFFFFFF
        return D3D_OK

    def _set_other_render_state(self, number: int, value: int) -> int:
        state = self._written
        if number == D3DRS_POINTSIZE and value in POINT_SIZE_COMMANDS:
            if value in COVERAGE_CODES:
                state.set_word(RENDER[ALPHA_TO_COVERAGE][0], COVERAGE_CODES[value])
            elif not state.is_recording:
                self._gate.admit("SetRenderState", self._resolve_depth)  # Unlike the rest of a setter, it uses OpenGL.
        elif slot := _slot(number, D3DRENDERSTATETYPE, RENDER, "State"):
            state.set_word(slot[0], value)
        elif number in tables.RETIRED_RENDER_STATES:
            self._retired_states[number] = value
        return D3D_OK

    def _resolve_depth(self) -> None:
        if not resolve_depth(self._state.targets[DEPTH], self._state.textures[0]):
            tolerate(
                "resolve-depth", "RESZ needs texture 0 to have the depth surface's size and bits. Nothing is copied."
            )

    @getter
    def GetRenderState(self, State: Integer) -> int:
        """Returns the value; of a float, its bits."""
        if type(State) is int and State in RENDER:
            return self._state.words[RENDER[State][0]]
        slot = _slot(State, D3DRENDERSTATETYPE, RENDER, "State")
        return self._state.words[slot[0]] if slot else self._retired_states.get(arguments.integer(State, "State"), 0)

    @checks_gate
    def SetTextureStageState(self, Stage: Integer, Type: Integer, Value: Real) -> int:
        """A float ``Value`` is stored as its bits."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetTextureStageState, self, Stage, Type, Value)
        if type(Value) is not int:
            Value = state_value(Value, "Value")
        try:
            word, flags = STAGES[Stage][Type]  # type: ignore[index]
        except NOT_A_KEY:
            if (slot := _stage_slot(Stage, Type)) is None:
                return D3D_OK
            word, flags = slot
        state = self._written
        if state.words[word] != Value:
            state.dirty |= flags
            state.words[word] = Value & 0xFFFFFFFF
        return D3D_OK

    @getter
    def GetTextureStageState(self, Stage: Integer, Type: Integer) -> int:
        """Returns the value; of a float, its bits."""
        slot = _stage_slot(Stage, Type)
        return self._state.words[slot[0]] if slot else 0

    @checks_gate
    def SetSamplerState(self, Sampler: Integer, Type: Integer, Value: Real) -> int:
        """A float ``Value`` is stored as its bits."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetSamplerState, self, Sampler, Type, Value)
        if type(Value) is not int:
            Value = state_value(Value, "Value")
        try:
            word, flags = SAMPLERS[Sampler][Type]  # type: ignore[index]
        except NOT_A_KEY:
            if (slot := _sampler_slot(Sampler, Type)) is None:
                return D3D_OK
            word, flags = slot
        state = self._written
        if state.words[word] != Value:
            if Value in _SHADERS_SAMPLER_VALUES:
                word, Value = self._sampler_state_for_shaders(Sampler, word, Value)
            state.dirty |= flags
            state.words[word] = Value & 0xFFFFFFFF
        return D3D_OK

    def _sampler_state_for_shaders(self, Sampler: Integer, word: int, value: int) -> tuple[int, int]:
        """Returns the word to write, and its value."""
        slots = SAMPLERS[whole_number(Sampler, "Sampler")]
        if value in FETCH4_CODES and word == slots[D3DSAMP_MIPMAPLODBIAS][0]:
            self._state.let_samplers_shape_programs()
            return slots[FETCH4][0], FETCH4_CODES[value]
        if word in (slots[axis][0] for axis in (D3DSAMP_ADDRESSU, D3DSAMP_ADDRESSV, D3DSAMP_ADDRESSW)):
            self._state.let_samplers_shape_programs()
        return word, value

    @getter
    def GetSamplerState(self, Sampler: Integer, Type: Integer) -> int:
        """Returns the value; of a float, its bits."""
        slot = _sampler_slot(Sampler, Type)
        return self._state.words[slot[0]] if slot else 0

    @checks_gate
    def SetTexture(self, Stage: Integer, pTexture: IDirect3DBaseTexture9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(States.SetTexture, self, Stage, pTexture)
        bound, texture = self._binding.textures, pTexture
        try:
            old = bound[Stage]  # type: ignore[index]
            if old is texture:
                return D3D_OK
        except NOT_A_KEY:
            if (sampler := _sampler_number(Stage, "Stage")) is None:
                self._own_or_none(pTexture, IDirect3DBaseTexture9, "pTexture")
                return D3D_OK
            Stage, old = sampler, bound.get(sampler)
        if type(texture) is IDirect3DTexture9 and texture._gate is self._gate and texture._pool != D3DPOOL_SCRATCH:
            storage = texture._storage
        elif texture is not None and (texture := self._own_or_none(pTexture, IDirect3DBaseTexture9, "pTexture")):
            storage = texture._storage
            if texture._pool == D3DPOOL_SCRATCH:
                tolerate("scratch-texture", "pTexture is in D3DPOOL_SCRATCH, which a device need not be able to read.")
        else:
            storage = None
        state = self._written
        if old is not None and storage is not None and old._storage.traits == storage.traits:
            state.dirty |= TEXTURES
        else:
            state.dirty |= TEXTURES | PROGRAM
            state.words[TEXTURE_TRAITS[Stage]] = 0 if storage is None else storage.traits
        state.textures[Stage], bound[Stage] = storage, texture  # type: ignore[index, assignment]
        if old is not None and not old._count:
            old._destroy_if_unbound()
        return D3D_OK

    def GetTexture(self, Stage: Integer) -> IDirect3DBaseTexture9 | None:
        """Returns the texture, with a reference added, or None."""
        sampler = _sampler_number(Stage, "Stage")
        return None if sampler is None else referenced(self._bound.textures[sampler])

    def ValidateDevice(self) -> int:
        """Returns the number of passes, which is one for every combination of states."""
        state = self._state
        uses_depth = any(state.render[s] for s in (D3DRS_ZENABLE, D3DRS_ZWRITEENABLE, D3DRS_STENCILENABLE))
        target, depth = state.targets[0], state.targets[DEPTH]
        if uses_depth and depth and target and not fits(depth, target):
            cause = "the depth surface must be as large as the render target, and have its multisample type"
            raise failure(D3DERR_CONFLICTINGRENDERSTATE, cause)
        return 1

    def SetPaletteEntries(self, PaletteNumber: int, pEntries: Struct) -> int:
        """``peFlags`` is the alpha."""
        number = index_below(PaletteNumber, _PALETTE_LIMIT, "PaletteNumber")
        entries = arguments.structures(PALETTEENTRY, pEntries, "pEntries", at_most=256)
        if len(entries) < 256:
            raise invalid_call(f"pEntries has {len(entries)} entries; a palette has 256")
        self._state.palettes[number] = b"".join(map(bytes, entries))
        self._state.dirty |= dirty.TEXTURES
        return D3D_OK

    def GetPaletteEntries(self, PaletteNumber: int) -> ctypes.Array[PALETTEENTRY]:
        """Returns the 256 entries."""
        return (PALETTEENTRY * 256).from_buffer_copy(self._state.palettes[self._palette_number(PaletteNumber)])

    def SetCurrentTexturePalette(self, PaletteNumber: int) -> int:
        number = self._written.palette = arguments.dword(PaletteNumber, "PaletteNumber")
        if number not in self._state.palettes:
            tolerate("no-such-palette", f"Palette {number} has no entries yet. Until it has, its textures are black.")
        self._written.dirty |= dirty.TEXTURES
        return D3D_OK

    def GetCurrentTexturePalette(self) -> int:
        """Returns its number."""
        return self._state.palette

    def _palette_number(self, PaletteNumber: Any) -> int:
        number = arguments.integer(PaletteNumber, "PaletteNumber")
        if number not in self._state.palettes:
            raise invalid_call(f"palette {number} does not exist; call SetPaletteEntries first")
        return number

    def CreateStateBlock(self, Type: int) -> IDirect3DStateBlock9:
        """Returns the state block."""
        block_type = arguments.dword(Type, "Type")
        if block_type not in blocks.BLOCK_TYPES:
            raise invalid_call(f"Type is {block_type}; it must be D3DSBT_ALL, D3DSBT_PIXELSTATE or D3DSBT_VERTEXSTATE")
        self._require_not_recording()
        recording = blocks.predefined_recording(self._state, block_type)
        block = IDirect3DStateBlock9(self, recording, Bindings.of_block(block_type), {})
        block.Capture()
        return block

    def BeginStateBlock(self) -> int:
        self._require_not_recording()
        self._written, self._binding = DrawState(self._state.vertex_floats.count, is_recording=True), Bindings()
        return D3D_OK

    def EndStateBlock(self) -> IDirect3DStateBlock9:
        """Returns the state block."""
        if self._written is self._state:
            raise invalid_call("no state block is being recorded; call BeginStateBlock first")
        block = IDirect3DStateBlock9(self, self._written, self._binding, stream_places(self._written, self._binding))
        self._written, self._binding = self._state, self._bound
        return block
