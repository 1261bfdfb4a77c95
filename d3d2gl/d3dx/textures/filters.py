"""The ``D3DX_FILTER`` flags, and the source texels and weights that each filter gives a destination texel."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.textures.names import *
from d3d2gl.formats.arrays import Floats

DEFAULT_FILTER = D3DX_FILTER_TRIANGLE | D3DX_FILTER_DITHER
_KIND_BITS = 0xFFFF


def read_filter(value: Any, name: str, default: int = DEFAULT_FILTER) -> int:
    """The flags of a filter argument. Programs pass 0 where they mean the default."""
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


def taps(flags: int, axis: int, source: int, destination: int) -> Taps:
    """How ``source`` texels become ``destination`` texels along u (axis 0), v or w."""
    kind, places = flags & _KIND_BITS, np.arange(destination)[:, None]
    if source in (1, destination) or kind == D3DX_FILTER_POINT:
        return Taps(places * source // destination, np.ones((destination, 1), np.float32))
    scale = source / destination
    if kind == D3DX_FILTER_BOX:
        start, end = places * source / destination, (places + 1) * source / destination
        sources = np.floor(start).astype(np.intp) + np.arange(math.ceil(scale) + 1)
        weights = np.minimum(sources + 1, end) - np.maximum(sources, start)
    else:
        centres, radius = (places + 0.5) * scale - 0.5, max(scale, 1) if kind == D3DX_FILTER_TRIANGLE else 1
        sources = np.floor(centres - radius).astype(np.intp) + 1 + np.arange(math.ceil(2 * radius))
        weights = 1 - abs(sources - centres) / radius
    used = (weights > 0).any(axis=0)
    sources, weights = sources[:, used], weights[:, used].clip(0, None)
    if flags & D3DX_FILTER_MIRROR_U << axis:
        sources = np.minimum(sources % (2 * source), (-1 - sources) % (2 * source))
    return Taps(sources % source, (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32))
