"""The state, with all else that a program's key is made from."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d3d2gl.api.errors import invalid_call
from d3d2gl.state import words
from d3d2gl.state.device_state import DeviceState
from d3d2gl.translate.keys import CUBE, FLAT, SHADOW, VOLUME
from d3d2gl.translate.layout import Layout

if TYPE_CHECKING:
    from d3d2gl.translate.programmable import Translation

#: All that a program takes from a texture: its kind, and the channel that Fetch4 gathers. A word holds the index.
TEXTURE_TRAITS: list[tuple[str | None, str]] = [
    (None, ""),
    *((kind, channel) for kind in (FLAT, CUBE, VOLUME, SHADOW) for channel in ("", *"rgba")),
]


class ProgramState(DeviceState):
    __slots__ = ("captured", "layout", "pixel_shader", "vertex_shader")

    def __init__(self, vertex_constant_count: int, is_recording: bool = False) -> None:
        super().__init__(vertex_constant_count, is_recording)
        self.layout: Layout | None = None
        self.vertex_shader: Translation | None = None
        self.pixel_shader: Translation | None = None
        #: While ``ProcessVertices`` runs, the outputs that it wants.
        self.captured: frozenset[str] = frozenset()

    def texture_traits(self, sampler: int) -> tuple[str | None, str]:
        return TEXTURE_TRAITS[self.words[words.TEXTURE_TRAITS[sampler]]]

    def required_layout(self) -> Layout:
        if self.layout is None:
            raise invalid_call("no vertex format is set; call SetFVF or SetVertexDeclaration first")
        return self.layout
