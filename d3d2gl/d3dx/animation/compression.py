"""Compressed animation data: the keys that interpolation cannot stand in for, deflated.

Microsoft's format is undocumented, so this is a format of its own. After the signature comes a zlib stream. For each
animation it holds the length of the name and the three counts of keys as DWORDs, the name in UTF-8, and the keys.
"""

import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.animation.frames import name_of, walk
from d3d2gl.d3dx.animation.keys import KEY_WIDTHS, Animation, Keys
from d3d2gl.d3dx.animation.poses import ROTATION, TRANSLATION
from d3d2gl.d3dx.meshes.geometry import unit
from d3d2gl.d3dx.xfile.container import MAX_EXPANDED_BYTES
from d3d2gl.d3dx.xfile.tree import MAX_OBJECTS, decode, encode

_SIGNATURE = b"d3d2gl keys 1\0\0\0"
_COUNTS = struct.Struct("<4I")
#: The error at a lossiness of 1, as a part of a translation's range, of a scale, or of a unit quaternion.
_GREATEST_ERROR = 0.01
#: Keys are thinned in stretches of this many, which keeps the time linear.
_STRETCH = 128


def _needed(ticks: NDArray[np.float64], values: NDArray[np.float64], tolerance: float, turns: bool) -> list[int]:
    """Douglas and Peucker's method: a stretch is split at the key that the line between its ends misses most."""
    kept = [*range(0, len(ticks) - 1, _STRETCH), len(ticks) - 1]
    pending = list(zip(kept, kept[1:], strict=False))
    while pending:
        first, last = pending.pop()
        if last - first < 2:
            continue
        inner, start, end = values[first + 1 : last], values[first], values[last]
        shares = ((ticks[first + 1 : last] - ticks[first]) / (ticks[last] - ticks[first]))[:, None]
        line = start + shares * ((-end if turns and start @ end < 0 else end) - start)
        if turns:
            line = unit(line) * np.copysign(1.0, (line * inner).sum(1, keepdims=True))
        errors = np.nan_to_num(abs(line - inner).max(1), nan=np.inf)
        if errors[worst := int(errors.argmax())] > tolerance:
            kept.append(middle := first + 1 + worst)
            pending += (first, middle), (middle, last)
    return sorted(kept)


def _thinned(keys: Keys, channel: int, error: float) -> Keys:
    if len(keys) < 3:
        return keys
    keys = keys[np.argsort(keys[:, 0], kind="stable")]
    ticks, values = keys[:, 0].astype(np.float64), keys[:, 1:].astype(np.float64)
    if channel == ROTATION:
        return keys[_needed(ticks, unit(values), error, turns=True)]
    size = np.ptp(values, axis=0).max() if channel == TRANSLATION else abs(values).max()
    return keys[_needed(ticks, values, np.nan_to_num(error * size, posinf=0), turns=False)]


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
    for name, channels in animations:
        error = _GREATEST_ERROR * lossiness / lengths.get(name, 1)
        with np.errstate(all="ignore"):
            thinned = [_thinned(keys, channel, error) for channel, keys in enumerate(channels)]
        pieces += [_COUNTS.pack(len(encode(name)), *map(len, thinned)), encode(name), *map(bytes, thinned)]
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
            animations.append(Animation(decode(body[offset - size : offset]), []))
            for count, width in zip(counts, KEY_WIDTHS, strict=True):
                animations[-1].channels.append(np.frombuffer(body, "<f4", count * width, offset).reshape(count, width))
                offset += 4 * count * width
        if inflater.eof and offset == len(body):
            return animations
    except (zlib.error, struct.error, ValueError):
        pass
    raise ValueError(f"it is cut off or damaged, or it expands past the limit of {MAX_EXPANDED_BYTES >> 20} MiB")
