"""The state, with the storage of what is bound. The interfaces stay in the front end."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables, words
from d3d2gl.translate.program_state import ProgramState

if TYPE_CHECKING:
    from d3d2gl.backend.buffers import Buffer, IndexBuffer
    from d3d2gl.backend.textures import Image, Texture

#: The place of the depth surface among the targets.
DEPTH = D3D_MAX_SIMULTANEOUS_RENDERTARGETS
NO_STREAM = None, 0


class DrawState(ProgramState):
    __slots__ = ("indices", "offsets", "streams", "targets", "textures")

    def __init__(self, vertex_constant_count: int, is_recording: bool = False) -> None:
        super().__init__(vertex_constant_count, is_recording)
        self.textures: dict[int, Texture | None] = {}
        #: Each stream's buffer and stride. Its offset is apart, since that may be new for each draw.
        self.streams: list[tuple[Buffer | None, int]] = [NO_STREAM] * tables.STREAM_COUNT
        self.offsets = [0] * tables.STREAM_COUNT
        self.indices: IndexBuffer | None = None
        self.targets: list[Image | None] = [None] * (DEPTH + 1)

    def forget_objects(self) -> None:
        self.textures.update(dict.fromkeys(tables.SAMPLERS))
        self.streams[:], self.offsets[:] = [NO_STREAM] * tables.STREAM_COUNT, [0] * tables.STREAM_COUNT
        self.indices = self.layout = self.vertex_shader = self.pixel_shader = None
        self.targets[:] = [None] * (DEPTH + 1)

    def set_target(self, place: int, image: Image | None) -> None:
        self.dirty |= dirty.TARGETS
        self.targets[place] = image
        if place == DEPTH:
            self.set_word(words.HAS_DEPTH, image is not None)
        elif place == 0 and image:
            self.set_word(words.IS_MULTISAMPLED, image.texture.samples > 0)
