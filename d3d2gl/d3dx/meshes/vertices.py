"""Converts vertex elements of every ``D3DDECLTYPE`` to and from four floats."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.translate.layout import ELEMENT_TYPES

Semantic = tuple[int, int]
"""An element's usage and usage index."""

POSITION: Semantic = (D3DDECLUSAGE_POSITION, 0)
NORMAL: Semantic = (D3DDECLUSAGE_NORMAL, 0)
DIFFUSE: Semantic = (D3DDECLUSAGE_COLOR, 0)


class Channel(NamedTuple):
    """One element of every vertex, as four floats, and the ``D3DDECLTYPE`` to store it in."""

    kind: int
    values: NDArray[np.float32]


# Three 10-bit components in a DWORD: the least and the greatest of each.
_TEN_BIT = {D3DDECLTYPE_UDEC3: (0, 1023), D3DDECLTYPE_DEC3N: (-512, 511)}
_TEN_BIT_SHIFTS = np.array([0, 10, 20])
_BGRA = [2, 1, 0, 3]

TYPE_SIZES = {kind: stored.size for kind, stored in ELEMENT_TYPES.items()}


_FIELDS = {
    D3DDECLUSAGE_POSITION: "Position",
    D3DDECLUSAGE_POSITIONT: "Position",
    D3DDECLUSAGE_BLENDWEIGHT: "BlendWeights",
    D3DDECLUSAGE_NORMAL: "Normal",
    D3DDECLUSAGE_PSIZE: "PSize",
    D3DDECLUSAGE_TANGENT: "Tangent",
    D3DDECLUSAGE_BINORMAL: "Binormal",
    D3DDECLUSAGE_TESSFACTOR: "TessFactor",
}


def field_for(numbers: Any, semantic: Semantic) -> float:
    """An element's number in a ``D3DXWELDEPSILONS`` or a ``D3DXATTRIBUTEWEIGHTS``, or 0 if that has none for it."""
    usage, index = semantic
    if usage == D3DDECLUSAGE_TEXCOORD:
        return float(numbers.Texcoord[min(index, 7)])
    if usage == D3DDECLUSAGE_COLOR:
        return float(numbers.Specular if index else numbers.Diffuse)
    return float(getattr(numbers, _FIELDS.get(usage, ""), 0.0))


def widen(values: NDArray[Any]) -> NDArray[np.float32]:
    """Missing components are those of (0, 0, 0, 1), as a shader would read them."""
    wide = np.zeros((len(values), 4), np.float32)
    wide[:, 3] = 1
    wide[:, : values.shape[1]] = values
    return wide


def decode(raw: NDArray[np.uint8], kind: int) -> NDArray[np.float32]:
    """``raw`` has a row of bytes for each vertex."""
    stored, raw = ELEMENT_TYPES[kind], np.ascontiguousarray(raw)
    values: NDArray[Any] = raw[:, _BGRA] if kind == D3DDECLTYPE_D3DCOLOR else raw.view(stored.dtype)
    if kind in _TEN_BIT:
        least, _greatest = _TEN_BIT[kind]
        values = (((values >> _TEN_BIT_SHIFTS) - least) & 1023) + least
    return widen(values if stored.scale == 1 else values / stored.scale)


def _quantise(values: NDArray[Any], scale: float, least: int, greatest: int) -> NDArray[np.int64]:
    """In single precision, as D3DX works, in which 0.7 * 255 is not below 178.5."""
    with np.errstate(over="ignore"):
        scaled = np.nan_to_num(values).astype(np.float32) * np.float32(scale)
    whole: NDArray[np.int64] = np.floor(scaled.clip(least, greatest) + np.float32(0.5)).astype(np.int64)
    return whole


def encode(values: NDArray[np.float32], kind: int) -> NDArray[np.uint8]:
    stored = ELEMENT_TYPES[kind]
    items: NDArray[Any] = values[:, : stored.components]
    if kind == D3DDECLTYPE_D3DCOLOR:
        return encode(values[:, _BGRA], D3DDECLTYPE_UBYTE4N)
    if kind in _TEN_BIT:
        items = ((_quantise(items, stored.scale, *_TEN_BIT[kind]) & 1023) << _TEN_BIT_SHIFTS).sum(1, keepdims=True)
    elif not stored.dtype.startswith("f"):
        items = _quantise(items, stored.scale, np.iinfo(stored.dtype).min, np.iinfo(stored.dtype).max)
    with np.errstate(over="ignore"):
        return np.ascontiguousarray(items, stored.dtype).view(np.uint8)
