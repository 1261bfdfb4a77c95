"""Which interfaces are bound where. The device has one of each slot; a state block has only those that it holds.

Being bound keeps a released object alive. What draws need of the objects is in ``DrawState``.
"""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import DEPTH
from d3d2gl.state import tables

if TYPE_CHECKING:
    from d3d2gl.frontend.buffers import IDirect3DIndexBuffer9, IDirect3DVertexBuffer9
    from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9
    from d3d2gl.frontend.shaders import IDirect3DPixelShader9, IDirect3DVertexShader9
    from d3d2gl.frontend.surfaces import IDirect3DSurface9
    from d3d2gl.frontend.textures import IDirect3DBaseTexture9
    from d3d2gl.frontend.unknown import DeviceChild

_Child = TypeVar("_Child", bound="DeviceChild")


def bind(slots: dict[int, _Child | None], slot: int, new: _Child | None) -> None:
    """For slots that are counted: a state block's, and the render targets."""
    old = slots.get(slot)
    if new is not None:
        new._bind()
    slots[slot] = new
    if old is not None:
        old._unbind()


def replace(slots: dict[int, _Child | None], slot: int, new: _Child | None) -> None:
    """For the slots that change with every draw, which are searched instead."""
    old, slots[slot] = slots.get(slot), new
    if old is not None and not old._count:
        old._destroy_if_unbound()


class Bindings:
    """Of the things that a device has just once, the slot is 0."""

    def __init__(self) -> None:
        self.textures: dict[int, IDirect3DBaseTexture9 | None] = {}
        self.streams: dict[int, IDirect3DVertexBuffer9 | None] = {}
        self.indices: dict[int, IDirect3DIndexBuffer9 | None] = {}
        self.declaration: dict[int, IDirect3DVertexDeclaration9 | None] = {}
        self.vertex_shader: dict[int, IDirect3DVertexShader9 | None] = {}
        self.pixel_shader: dict[int, IDirect3DPixelShader9 | None] = {}
        #: The render targets and, after them, the depth surface. No state block holds them.
        self.targets: dict[int, IDirect3DSurface9 | None] = {}

    @classmethod
    def of_block(cls, block_type: int) -> Bindings:
        """The empty slots of a ``D3DSTATEBLOCKTYPE``."""
        bindings = cls()
        if block_type != D3DSBT_PIXELSTATE:
            bindings.declaration[0] = bindings.vertex_shader[0] = None
        if block_type != D3DSBT_VERTEXSTATE:
            bindings.pixel_shader[0] = None
        if block_type == D3DSBT_ALL:
            bindings.textures = dict.fromkeys(tables.SAMPLERS)
            bindings.streams = dict.fromkeys(range(tables.STREAM_COUNT))
            bindings.indices[0] = None
        return bindings

    @classmethod
    def of_device(cls) -> Bindings:
        bindings = cls.of_block(D3DSBT_ALL)
        bindings.targets = dict.fromkeys(range(DEPTH + 1))
        return bindings

    def tables(self) -> list[dict[int, Any]]:
        """Those that a state block can hold."""
        return [self.textures, self.streams, self.indices, self.declaration, self.vertex_shader, self.pixel_shader]

    def holds(self, child: DeviceChild) -> bool:
        return child in chain.from_iterable(map(dict.values, self.tables()))

    def clear(self) -> None:
        """For the device's, and for those of a recording."""
        for slots in self.tables():
            for slot in slots:
                replace(slots, slot, None)
        for slot in self.targets:
            bind(self.targets, slot, None)
