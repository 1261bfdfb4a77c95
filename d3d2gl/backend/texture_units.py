"""The steps that bind the program's textures and their samplers."""

from d3d2gl.api.names import *
from d3d2gl.backend import views
from d3d2gl.backend.context import TABLE_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.samplers import Samplers
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.textures import Texture
from d3d2gl.state.dirty import SAMPLER_STATE, TEXTURES


class TextureUnits:
    def __init__(self, context: Context, targets: Targets) -> None:
        self._context, self._targets, self._calls, self._gl = context, targets, context.calls, context.gl
        self._textures, self._states = context.state.textures, context.state.samplers
        self._samplers = Samplers(context)
        #: The unit of each texture that the program samples, and its number in Direct3D.
        self.used: list[tuple[int, int]] = []
        #: The copies that this draw samples in place of what it draws to.
        self.snapshots: list[Texture] = []
        self.steps = [(TEXTURES, self._bind_textures), (SAMPLER_STATE, self._bind_samplers)]
        self.forget()

    def forget(self) -> None:
        # By unit. Textures are known by their serials, which keep no memory alive.
        self._bound_textures = [-1] * TABLE_UNIT
        self._bound_samplers: list[Handle | None] = [None] * TABLE_UNIT
        self._sampling: list[object] = [None] * TABLE_UNIT

    def _bind_textures(self) -> None:
        for unit, number in self.used:
            texture = self._textures[number]
            assert texture is not None
            if texture.stale or texture.is_target or texture.is_srgb != self._states[number][D3DSAMP_SRGBTEXTURE]:
                texture = self._prepared(texture, number)
            handle = texture.handle
            assert handle is not None
            if handle.serial != self._bound_textures[unit]:
                if unit != self._context.active_unit:
                    self._calls.add((self._gl.ActiveTexture, GL_TEXTURE0 + unit), "texture")
                    self._context.active_unit = unit
                self._calls.add((self._gl.BindTexture, texture.target, handle.name), "texture")
                self._bound_textures[unit] = handle.serial
            if texture.sampling != self._sampling[unit]:
                self._bind_sampler(unit, number, texture)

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
            texture = self._textures[number]
            assert texture is not None
            self._bind_sampler(unit, number, texture)

    def _bind_sampler(self, unit: int, number: int, texture: Texture) -> None:
        sampler = self._samplers.find(self._states[number], texture)
        if sampler is not self._bound_samplers[unit]:
            self._calls.add((self._gl.BindSampler, unit, sampler.name), "sampler")
            self._bound_samplers[unit] = sampler
        self._sampling[unit] = texture.sampling
