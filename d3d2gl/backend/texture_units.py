"""The steps that bind the program's textures and their samplers."""

from d3d2gl.api.names import *
from d3d2gl.backend import views
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.samplers import Samplers, read_states
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.textures import Texture
from d3d2gl.state.dirty import SAMPLER_STATE, TEXTURES

_NOTHING = object()


class TextureUnits:
    def __init__(self, context: Context, targets: Targets) -> None:
        self._context, self._targets, self._calls, self._gl = context, targets, context.calls, context.gl
        self._textures, self._states = context.state.textures, context.state.samplers
        self._samplers = Samplers(context)
        #: The unit of each texture that the program samples, and its number in Direct3D.
        self.used: list[tuple[int, int]] = []
        #: The copies that this draw samples in place of what it draws to.
        self.snapshots: list[Texture] = []
        self.steps = [(SAMPLER_STATE, self._bind_samplers), (SAMPLER_STATE | TEXTURES, self._bind_textures)]
        self.forget()

    def forget(self) -> None:
        # By unit
        self._bound_textures: list[Call | None] = [None] * TABLE_UNIT
        self._bound_samplers: list[Handle | None] = [None] * TABLE_UNIT
        #: The ``ready_as`` of the textures that suit the unit's sampler as they are.
        self._suitable: list[object] = [_NOTHING] * TABLE_UNIT
        self._srgb_states = [0] * TABLE_UNIT

    def _bind_textures(self) -> None:
        for unit, number in self.used:
            texture: Texture = self._textures[number]  # type: ignore[assignment]
            if texture.ready_as is not self._suitable[unit]:
                texture = self._make_suitable(unit, number, texture)
            if texture.binding is not self._bound_textures[unit]:
                if unit != self._context.active_unit:
                    self._calls.add((self._gl.ActiveTexture, GL_TEXTURE0 + unit), "texture")
                    self._context.active_unit = unit
                calls = self._calls
                calls.waiting.append(texture.binding)
                calls.change = calls.change or "texture"
                self._bound_textures[unit] = texture.binding

    def _make_suitable(self, unit: int, number: int, texture: Texture) -> Texture:
        """Returns the texture to bind, having bound its sampler."""
        srgb_state = self._srgb_states[unit] = self._states[number][D3DSAMP_SRGBTEXTURE]
        if texture.ready_as is None or texture.is_srgb != srgb_state:
            texture = self._prepared(texture, number)
        if unit >= FIRST_VERTEX_UNIT and texture.has_unawaited_draws:
            texture.await_draws("texture")
        self._bind_sampler(unit, number, texture)
        is_plain = texture is self._textures[number] and texture.is_srgb == srgb_state
        self._suitable[unit] = texture.ready_as if is_plain and texture.ready_as else _NOTHING
        return texture

    def _prepared(self, texture: Texture, number: int) -> Texture:
        """The texture to bind: this one, up to date, or a copy of it."""
        is_srgb = texture.has_srgb and bool(self._states[number][D3DSAMP_SRGBTEXTURE] & 1)  # Only the low bit counts.
        # OpenGL leaves it undefined to sample an attached texture, even one that the draw does not write.
        is_attached = texture.is_target and texture in self._targets.textures
        if is_srgb and not texture.is_srgb and not is_attached:
            views.hold_as_srgb(texture)
            self._bind_textures()  # Another unit may have the storage that it left.
        if texture.stale:
            texture.prepare()
        if not is_attached and is_srgb == texture.is_srgb:
            return texture
        twin = views.twin(texture, is_srgb)
        if is_attached and (not texture.is_depth or self._targets.writes_depth()):
            self.snapshots.append(twin)
            texture.changed(mips_too=True)  # This draw outdates the copy, and any generated levels.
        return twin

    def _bind_samplers(self) -> None:
        for unit, number in self.used:
            texture: Texture = self._textures[number]  # type: ignore[assignment]
            is_same_kind = texture.ready_as is self._suitable[unit]
            if is_same_kind and self._states[number][D3DSAMP_SRGBTEXTURE] == self._srgb_states[unit]:
                self._bind_sampler(unit, number, texture)
            else:
                self._suitable[unit] = _NOTHING  # The next step sees to it.

    def _bind_sampler(self, unit: int, number: int, texture: Texture) -> None:
        sampler = self._samplers[read_states(self._states[number]), texture.sampling]
        if sampler is not self._bound_samplers[unit]:
            self._calls.add((self._gl.BindSampler, unit, sampler.name), "sampler")
            self._bound_samplers[unit] = sampler
