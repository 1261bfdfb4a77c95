"""The ``D3DX_FILTER`` flags, and the source texels and weights that each filter gives a destination texel."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.bounds import Size
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.textures.names import *
from d3d2gl.formats.arrays import Floats

DEFAULT_FILTER = D3DX_FILTER_TRIANGLE | D3DX_FILTER_DITHER
_KIND_BITS = 0xFFFF


def read_filter(value: Any, name: str, default: int = DEFAULT_FILTER) -> int:
    """The flags of a filter argument. Applications pass 0 where they mean the default."""
    flags = arguments.dword(value, name)
    if flags in (0, D3DX_DEFAULT):
        return default
    if not D3DX_FILTER_NONE <= flags & _KIND_BITS <= D3DX_FILTER_BOX:
        raise invalid_call(f"{name} is {flags:#x}; it needs one of D3DX_FILTER_NONE, POINT, LINEAR, TRIANGLE and BOX")
    return flags


def scales(flags: int) -> bool:
    return flags & _KIND_BITS != D3DX_FILTER_NONE


class Taps(NamedTuple):
    """Along one axis, as [destination, tap] arrays."""

    sources: NDArray[np.intp]
    weights: Floats

    @classmethod
    def unchanged(cls, count: int) -> "Taps":
        return cls(np.arange(count)[:, None], np.ones((count, 1), np.float32))

    def apply(self, values: Floats, axis: int) -> Floats:
        """Filters [y, x, RGBA] values along y (axis 0) or x (axis 1)."""
        if self.sources.shape[1] == 1:
            return values.take(self.sources[:, 0], axis)
        # Weights are spelled out for each channel: numpy is slow to broadcast over an axis as short as RGBA.
        weights = self.weights.T[:, :, None, None] if axis == 0 else self.weights.T[:, :, None].repeat(4, axis=2)
        total: Floats = values.take(self.sources[:, 0], axis) * weights[0]
        for tap in range(1, len(weights)):
            total += values.take(self.sources[:, tap], axis) * weights[tap]
        return total


def taps(flags: int, source: Size, destination: Size) -> list[Taps | None]:
    """How texels are mixed along u, v and w. None is for an axis along which they stay as they are."""
    kind = flags & _KIND_BITS
    if kind == D3DX_FILTER_BOX and destination != source.at_level(1):
        kind = D3DX_FILTER_TRIANGLE
    # Once anything is scaled, the triangle also softens an axis whose size stays.
    softens = kind == D3DX_FILTER_TRIANGLE and source != destination
    return [
        None
        if old == new and not (softens and old > 1)
        else _axis(kind, old, new, flags & D3DX_FILTER_MIRROR_U << axis)
        for axis, (old, new) in enumerate(zip(source, destination, strict=True))
    ]


def _axis(kind: int, source: int, destination: int, mirrors: int) -> Taps:
    places, scale = np.arange(destination, dtype=np.int64)[:, None], source / destination
    if source == 1 or kind == D3DX_FILTER_POINT:  # D3DX steps in 16.16 fixed point.
        return Taps((places * ((source << 16) // destination) >> 16).astype(np.intp), np.ones_like(places, np.float32))
    if kind == D3DX_FILTER_BOX:  # An odd last texel is dropped.
        sources, weights = 2 * places + np.arange(2), np.ones((destination, 2))
    elif kind == D3DX_FILTER_LINEAR:
        centres = (places + 0.5) * scale - 0.5
        sources = np.floor(centres).astype(np.int64) + np.arange(2)
        weights = 1 - abs(sources - centres)
    else:  # The average, over the destination texel, of the linearly interpolated source
        start, end = places * scale - 0.5, (places + 1) * scale - 0.5
        sources = np.floor(start).astype(np.int64) + np.arange(math.ceil(scale) + 2)
        weights = _tent_area(end - sources) - _tent_area(start - sources)
    used = (weights > 0).any(axis=0)
    sources, weights = sources[:, used], weights[:, used]
    if mirrors:
        sources = np.minimum(sources % (2 * source), (-1 - sources) % (2 * source))
    return Taps((sources % source).astype(np.intp), (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))


def _tent_area(x: NDArray[Any]) -> NDArray[Any]:
    """The integral of ``1 - |t|`` from 0 to x, where that is positive."""
    x = x.clip(-1, 1)
    area: NDArray[Any] = x - x * abs(x) / 2
    return area
