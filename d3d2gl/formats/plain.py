"""Formats with one texel to a block: bit fields, floats and palette indices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.formats.arrays import Bytes, Floats, saturate, to_bytes
from d3d2gl.formats.table import Channel, Kind, PixelFormat

_SIGNED_LETTERS = "UVWQ"
# Where a sampler puts each letter. In a bump format, L is the third component and not a grey level.
_COMPONENT = {"R": 0, "G": 1, "B": 2, "A": 3, "U": 0, "V": 1, "W": 2, "Q": 3, "L": 2, "D": 0}
LUMINANCE_WEIGHTS = np.array([0.2125, 0.7154, 0.0721], np.float32)


def _is_float(format: PixelFormat) -> bool:
    return format.kind is Kind.FLOAT or format.name == "D32F_LOCKABLE"


def _is_whole_bytes(format: PixelFormat) -> bool:
    """Whether the channels can be read as array elements, with no shifting or masking."""
    return format.max_channel_bits in (8, 16, 32) and len({channel.bits for channel in format.channels}) == 1


def _elements(format: PixelFormat, rows: Bytes) -> NDArray[Any]:
    """A view of [row, texel, element], where an element is a channel if it can be and otherwise the whole texel."""
    size = format.max_channel_bits // 8 if _is_whole_bytes(format) else format.block_bytes
    elements = rows.view(f"<{'f' if _is_float(format) else 'u'}{size}")
    return elements.reshape(len(rows), -1, format.block_bytes // size)


def _read(format: PixelFormat, elements: NDArray[Any], channel: Channel) -> NDArray[Any]:
    if _is_whole_bytes(format):
        return elements[..., channel.shift // channel.bits]
    field: NDArray[Any] = (elements[..., 0] >> channel.shift) & ((1 << channel.bits) - 1)
    return field


def _write(format: PixelFormat, elements: NDArray[Any], channel: Channel, field: NDArray[Any]) -> None:
    if _is_whole_bytes(format):
        elements[..., channel.shift // channel.bits] = field
    else:
        word = elements.dtype.type
        elements[..., 0] &= ~word(((1 << channel.bits) - 1) << channel.shift)
        elements[..., 0] |= field.astype(word) << word(channel.shift)


def _normalise(field: NDArray[Any], channel: Channel) -> NDArray[Any]:
    values: NDArray[Any] = field.astype(np.float32)
    if channel.letter not in _SIGNED_LETTERS:
        values /= (1 << channel.bits) - 1
        return values
    sign = 1 << (channel.bits - 1)
    values[field >= sign] -= 2 * sign
    if channel.bits < 8:  # Hardware widens these to 8 bits by repeating the top ones.
        return values / np.where(values < 0, np.float32(sign), np.float32(sign - 1))  # type: ignore[no-any-return]
    values /= sign - 1
    return values.clip(-1, None)  # The two lowest codes both mean -1.


def _quantise(values: Floats, channel: Channel) -> NDArray[Any]:
    top = (1 << channel.bits) - 1
    if channel.letter in _SIGNED_LETTERS:
        scale = (top >> 1) + (values < 0 if channel.bits < 8 else 0)
        return np.rint(saturate(values, -1.0) * scale).astype(np.int32) & top
    if channel.bits > 16:  # More steps than single precision can count
        return (saturate(values).astype(np.float64) * top + 0.5).astype(np.uint32)
    return (saturate(values) * top + 0.5).astype(np.uint16)


def _nearest_entries(rgba: Floats, palette: Bytes, components: int) -> NDArray[np.intp]:
    """The index of the palette entry nearest to each texel. Each distinct colour is looked up once."""
    packed = np.ascontiguousarray(to_bytes(rgba)).view("<u4")
    colours, places = np.unique(packed, return_inverse=True)
    wanted = colours.view(np.uint8).reshape(-1, 4)[:, :components].astype(np.float32)
    entries = palette[:, :components].astype(np.float32)
    distances = (entries**2).sum(axis=1) - 2 * wanted @ entries.T
    nearest: NDArray[np.intp] = distances.argmin(axis=1)
    return nearest[places].reshape(rgba.shape[:2])


def decode_plain(format: PixelFormat, rows: Bytes, palette: Bytes, rgba: Floats) -> None:
    """Fills ``rgba`` from as many rows."""
    elements = _elements(format, rows)
    rgba[...] = 1
    for channel in format.channels:
        field = _read(format, elements, channel)
        if channel.letter == "P":
            rgba[...] = (palette / np.float32(255))[field]
        elif channel.letter != "S":
            rgba[..., _COMPONENT[channel.letter]] = field if _is_float(format) else _normalise(field, channel)
    if format.kind is Kind.LUMINANCE:
        rgba[..., 0] = rgba[..., 1] = rgba[..., 2]
    elif format.kind is Kind.DEPTH:
        rgba[..., 1:] = rgba[..., :1]
    elif format.name == "A8":
        rgba[..., :3] = 0
    elif format.name == "CxV8U8":
        rgba[..., 2] = np.sqrt(np.maximum(1 - rgba[..., 0] ** 2 - rgba[..., 1] ** 2, 0))


def encode_plain(format: PixelFormat, rgba: Floats, palette: Bytes, rows: Bytes) -> None:
    """Fills ``rows`` from as many rows of texels. Unused (X) bits are set."""
    rows[...] = 0xFF
    elements = _elements(format, rows)
    for channel in format.channels:
        field: NDArray[Any]
        if channel.letter == "P":
            field = _nearest_entries(rgba, palette, components=4 if format.name == "P8" else 3)
        elif channel.letter == "S":
            field = np.zeros(rgba.shape[:2], np.uint8)
        elif channel.letter == "L" and format.kind is Kind.LUMINANCE:
            field = _quantise(rgba[..., :3] @ LUMINANCE_WEIGHTS, channel)
        elif _is_float(format):
            field = rgba[..., _COMPONENT[channel.letter]]
        else:
            field = _quantise(rgba[..., _COMPONENT[channel.letter]], channel)
        _write(format, elements, channel, field)
