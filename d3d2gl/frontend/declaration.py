"""Vertex declarations."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d3d2gl.api.names import *
from d3d2gl.frontend.unknown import DeviceChild
from d3d2gl.translate.layout import Layout

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase


class IDirect3DVertexDeclaration9(DeviceChild):
    _storage: Layout

    def __init__(self, device: DeviceBase, layout: Layout, fvf: int | None = None) -> None:
        """With an FVF code, it is the device's own declaration for that code."""
        super().__init__(device, layout, implicit=fvf is not None)
        self._fvf = fvf

    def GetDeclaration(self) -> tuple[list[D3DVERTEXELEMENT9], int]:
        """The elements and their number, ``D3DDECL_END()`` included."""
        elements = self._storage.declaration()
        return elements, len(elements)
