"""Binds the program's textures and their samplers."""

from d3d2gl.api.names import *
from d3d2gl.backend import views
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.samplers import Samplers
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.textures import Texture
from d3d2gl.state import words
from d3d2gl.state.device_state import DeviceState
from d3d2gl.state.dirty import TARGETS

_NOTHING = object()


class _Unit:
    __slots__ = ("binding", "index", "number", "sampler", "srgb_word", "suits", "words")

    def __init__(self, index: int, state: DeviceState) -> None:
        #: In OpenGL and in Direct3D.
        self.index = index
        self.number = index if index < FIRST_VERTEX_UNIT else D3DVERTEXTEXTURESAMPLER0 + index - FIRST_VERTEX_UNIT
        self.words = memoryview(state.words)[words.SAMPLER_WORDS[self.number]]
        self.srgb_word, _ = words.SAMPLERS[self.number][D3DSAMP_SRGBTEXTURE]
        # What is bound
        self.binding: Call = ()
        self.sampler: Handle | None = None
        #: A texture whose ``ready_as`` is this can be bound as it is, with the sampler that the unit has.
        self.suits: object = _NOTHING


class TextureUnits:
    def __init__(self, context: Context, targets: Targets) -> None:
        self._context, self._state, self._targets, self._calls = context, context.state, targets, context.calls
        self._samplers = Samplers(context)
        self.forget()

    def forget(self) -> None:
        self._units = [_Unit(index, self._state) for index in range(TABLE_UNIT)]

    def bind(self, used: tuple[int, ...], has_new_states: bool) -> None:
        """``used`` are the units that the program samples."""
        state = self._state
        for index in used:
            unit = self._units[index]
            texture: Texture = state.textures[unit.number]  # type: ignore[assignment]
            if has_new_states or texture.ready_as is not unit.suits:
                texture = self._bind_sampler(unit, texture, used)
            if texture.binding is not unit.binding:
                if index != self._context.active_unit:
                    self._context.activate(index)
                self._calls.append(texture.binding)
                unit.binding, self._calls.label = texture.binding, "texture"
        if self._targets.keeps_depth_copy:
            state.dirty |= TARGETS

    def _bind_sampler(self, unit: _Unit, texture: Texture, used: tuple[int, ...]) -> Texture:
        """Returns the texture to bind."""
        unit.suits = texture.ready_as
        if (
            unit.suits is None
            or texture.is_srgb != self._state.words[unit.srgb_word]
            or unit.index >= FIRST_VERTEX_UNIT
        ):
            unit.suits = _NOTHING
            texture = self._prepared(unit, texture, used)
        key = unit.words.tobytes(), texture.sampling
        sampler = self._samplers.get(key) or self._samplers.add(key)
        if sampler is not unit.sampler:
            self._calls.append((self._context.gl.BindSampler, unit.index, sampler.name))
            unit.sampler, self._calls.label = sampler, "sampler"
        return texture

    def _prepared(self, unit: _Unit, texture: Texture, used: tuple[int, ...]) -> Texture:
        """This texture, up to date, or a copy of it."""
        state = self._state
        is_srgb = texture.has_srgb and bool(state.words[unit.srgb_word] & 1)  # Only the low bit counts.
        # OpenGL leaves it undefined to sample an attached texture, even one that the draw does not write.
        is_attached = texture.is_target and self._targets.is_attached(texture)
        if is_srgb and not texture.is_srgb and not is_attached:
            views.hold_as_srgb(texture)
            self.bind(used, has_new_states=True)  # Another unit may have the storage that it left.
        if texture.stale:
            texture.prepare()
        if is_attached or is_srgb != texture.is_srgb:
            original, texture = texture, views.twin(texture, is_srgb)
            if is_attached and (not original.is_depth or self._targets.writes_depth()):
                original.changed(mips_too=True)  # This draw outdates the copy, and any generated levels.
            elif is_attached:
                state.dirty |= TARGETS  # A later draw may write depth.
        else:
            texture.declare_ready()
        if unit.index >= FIRST_VERTEX_UNIT and texture.has_unawaited_draws:
            texture.await_draws("texture")
        return texture
