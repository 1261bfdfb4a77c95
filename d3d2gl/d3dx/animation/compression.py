"""Compressed animation data: the keys that interpolation cannot stand in for, deflated.

Microsoft's format is undocumented, so this is a format of its own. After the signature comes a zlib stream. For each
animation it holds the length of the name and the three counts of keys as DWORDs, the name in UTF-8, and the keys.
Rotations go from key to key by the shorter way round, whatever their signs.
"""

import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.animation.frames import name_of, walk
from d3d2gl.d3dx.animation.influences import places_in_groups
from d3d2gl.d3dx.animation.keys import KEY_WIDTHS, Animation, Keys
from d3d2gl.d3dx.animation.poses import ROTATION, TRANSLATION, by_shorter_ways
from d3d2gl.d3dx.meshes.geometry import Indices, unit
from d3d2gl.d3dx.xfile.container import MAX_EXPANDED_BYTES
from d3d2gl.d3dx.xfile.tree import MAX_OBJECTS, encode
from d3d2gl.source.files import decoded

_SIGNATURE = b"d3d2gl keys 1\0\0\0"
_COUNTS = struct.Struct("<4I")
#: The error at a lossiness of 1, as a part of a translation's range, of a scale, or of a unit quaternion.
_GREATEST_ERROR = 0.01
#: Keys are thinned in stretches of this many, which keeps the time linear.
_STRETCH = 128


Floats = NDArray[np.float64]


def _misses(ticks: Floats, values: Floats, keys: Indices, before: Indices, after: Indices, turns: bool) -> Floats:
    """How far each of these keys lies from the line between two others. ``values`` has a column for each key."""
    inner, start, end = (values.take(each, 1) for each in (keys, before, after))
    if turns:
        end *= np.where((start * end).sum(0) < 0, -1.0, 1.0)
    line = start + (ticks[keys] - ticks[before]) / (ticks[after] - ticks[before]) * (end - start)
    if turns:
        line *= np.copysign(1 / np.sqrt((line * line).sum(0)), (line * inner).sum(0))
    misses: Floats = abs(line - inner).max(0)
    misses[np.isnan(misses)] = np.inf
    return misses


def _needed(ticks: Floats, values: Floats, tolerances: Floats, kept: NDArray[np.bool_], turns: bool) -> None:
    """Douglas and Peucker's method: a stretch between ``kept`` keys is split at the one that its line misses most.

    All stretches of all curves take each step together, since numpy's cost lies in its calls.
    """
    keys = np.flatnonzero(~kept)
    while len(keys):
        ends = np.flatnonzero(kept)
        stretches = ends.searchsorted(keys)
        misses = _misses(ticks, values, keys, ends[stretches - 1], ends[stretches], turns)
        starts = np.flatnonzero(np.diff(stretches, prepend=-1))
        worst = np.repeat(np.maximum.reduceat(misses, starts), np.diff(starts, append=len(keys)))
        is_split = worst > tolerances[keys]
        candidates = np.flatnonzero(is_split & (misses == worst))
        kept[keys[candidates[np.diff(stretches[candidates], prepend=-1) > 0]]] = True
        keys = keys[is_split & ~kept[keys]]


def _thinned(curves: list[Keys], channel: int, errors: Floats) -> list[Keys]:
    """One channel of every animation, each with its own allowed error."""
    counts = np.array([len(keys) for keys in curves])
    owners, keys = np.repeat(np.arange(len(curves)), counts), np.concatenate(curves)
    keys = keys[np.lexsort((keys[:, 0], owners))]
    ticks, values, places = keys[:, 0].astype(np.float64), keys[:, 1:].astype(np.float64), places_in_groups(counts)
    sizes, starts = np.ones(len(curves)), np.flatnonzero(places == 0)
    if channel == ROTATION:
        values = unit(values)
    elif len(keys):
        least, greatest = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        sizes[counts > 0] = (greatest - least if channel == TRANSLATION else np.maximum(greatest, -least)).max(1)
    kept = (places % _STRETCH == 0) | (places == counts[owners] - 1)
    _needed(ticks, values.T.copy(), np.nan_to_num(errors * sizes, posinf=0)[owners], kept, channel == ROTATION)
    return np.split(keys[kept], owners[kept].searchsorted(np.arange(1, len(curves))))


def _chain_lengths(root: Any) -> dict[str | None, int]:
    """For each frame, how many frames the longest chain from it down has."""
    frames = list(walk(root, "pHierarchy"))
    lengths = [1] * len(frames)
    for place, (_frame, parent) in reversed(list(enumerate(frames))):
        if parent >= 0:
            lengths[parent] = max(lengths[parent], lengths[place] + 1)
    return {name_of(frame): length for (frame, _parent), length in zip(frames, lengths, strict=True)}


def compress(animations: list[Animation], lossiness: float, root: Any) -> bytes:
    """A frame's error is magnified by all that hangs from it, so the hierarchy, if given, makes those more exact."""
    lengths, pieces = {} if root is None else _chain_lengths(root), []
    errors = _GREATEST_ERROR * lossiness / np.array([lengths.get(name, 1) for name, _channels in animations])
    by_channel = zip(*(channels for _name, channels in animations), strict=True)
    with np.errstate(all="ignore"):
        channels = [_thinned(list(curves), channel, errors) for channel, curves in enumerate(by_channel)]
    for (name, _channels), *thinned in zip(animations, *channels, strict=True):
        pieces += [
            _COUNTS.pack(len(encode(name)), *map(len, thinned)),
            encode(name),
            *(keys.tobytes() for keys in thinned),
        ]
    return _SIGNATURE + zlib.compress(b"".join(pieces))


def expand(data: bytes) -> list[Animation]:
    """Raises ``ValueError`` with the cause."""
    if not data.startswith(_SIGNATURE):
        raise ValueError("it was not made by d3d2gl's Compress, and Microsoft's compressed format is undocumented")
    animations: list[Animation] = []
    try:
        inflater, offset = zlib.decompressobj(), 0
        body = inflater.decompress(data[len(_SIGNATURE) :], MAX_EXPANDED_BYTES)
        while inflater.eof and offset < len(body) and len(animations) < MAX_OBJECTS:
            size, *counts = _COUNTS.unpack_from(body, offset)
            offset += _COUNTS.size + size
            animations.append(Animation(decoded(body[offset - size : offset]), []))
            for count, width in zip(counts, KEY_WIDTHS, strict=True):
                keys = np.frombuffer(body, "<f4", count * width, offset).reshape(count, width)
                animations[-1].channels.append(keys.copy())
                offset += 4 * count * width
            with np.errstate(all="ignore"):
                rotations = animations[-1].channels[ROTATION][:, 1:]
                rotations[:] = by_shorter_ways(rotations)
        if inflater.eof and offset == len(body):
            return animations
    except (zlib.error, struct.error, ValueError):
        pass
    raise ValueError(f"it is cut off or damaged, or it expands past the limit of {MAX_EXPANDED_BYTES >> 20} MiB")
