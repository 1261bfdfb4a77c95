"""Gives a picture another format and size. Only a band of it is held as floats at any time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from d3d2gl.api.bounds import Box, Size
from d3d2gl.d3dx.textures.filters import Taps, scales, taps
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.picture import FLOAT_RGBA, PREMULTIPLIED, Picture
from d3d2gl.formats import Kind, PixelFormat, decode, encode
from d3d2gl.formats.arrays import Bytes, Floats, to_bytes

_BAND_TEXELS = 1 << 17
_GAMMA = 2.2  # What D3DX takes sRGB to be
_DITHER_PATTERN = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]], np.float32) - 7.5) / 16


def _signed_components(format: PixelFormat) -> set[int]:
    return {"UVWQ".index(channel.letter) for channel in format.channels if channel.letter in "UVWQ"}


def _dither_steps(format: PixelFormat) -> Floats:
    """The distance between two levels of each channel that is coarse enough to need dithering."""
    steps = np.zeros(4, np.float32)
    if format.kind in (Kind.UNORM, Kind.LUMINANCE):
        for letter, _, bits in format.channels:
            steps[slice(3) if letter == "L" else "RGBA".index(letter)] = 1 / (2**bits - 1) if bits < 8 else 0
    return steps


def _key_in(format: PixelFormat, colour_key: int) -> tuple[int, int]:
    """The RGBA bytes of the nearest colour that the format can hold, and a mask of those that are compared."""
    blue, green, red, alpha = colour_key.to_bytes(4, "little")
    key: Floats = np.array([[[red, green, blue, alpha]]], np.float32) / np.float32(255)
    if format.kind is Kind.UNORM:
        key = decode(format, encode(format, key), 1, 1)
    has_alpha = format.has_alpha or format.kind is Kind.PALETTED
    return int.from_bytes(to_bytes(key).tobytes(), "little"), 0xFFFFFFFF if has_alpha else 0x00FFFFFF


class _Recolouring(NamedTuple):
    """What happens to each texel before and after it is filtered."""

    source: PixelFormat
    destination: PixelFormat
    flags: int
    colour_key: int

    def before(self, rgba: Floats) -> Floats:
        if self.colour_key:
            key, compared = _key_in(self.source, self.colour_key)
            rgba[to_bytes(rgba).view("<u4")[..., 0] & np.uint32(compared) == np.uint32(key & compared)] = 0
        if self.flags & D3DX_FILTER_SRGB_IN:
            rgba[..., :3] = rgba[..., :3].clip(0, None) ** _GAMMA
        return rgba

    def after(self, rgba: Floats, top: int) -> Floats:
        if self.flags & D3DX_FILTER_SRGB_OUT:
            rgba[..., :3] = rgba[..., :3].clip(0, None) ** (1 / _GAMMA)
        if Kind.FLOAT not in (self.source.kind, self.destination.kind):
            # [0, 1] and [-1, 1] stand for each other, so a normal map can be loaded into a signed format.
            was_signed, is_signed = _signed_components(self.source), _signed_components(self.destination)
            for component in was_signed ^ is_signed:
                values = rgba[..., component]
                rgba[..., component] = values * 2 - 1 if component in is_signed else (values + 1) / 2
        if self.destination.code in PREMULTIPLIED:
            rgba[..., :3] *= rgba[..., 3:]
        steps = _dither_steps(self.destination)
        if self.flags & (D3DX_FILTER_DITHER | D3DX_FILTER_DITHER_DIFFUSION) and steps.any():
            y, x = np.ogrid[top : top + rgba.shape[0], : rgba.shape[1]]
            rgba += _DITHER_PATTERN[y % 4, x % 4][..., None] * steps
        return rgba


def _filtered_bands(source: Picture, size: Size, recolouring: _Recolouring) -> Iterator[tuple[int, int, Floats]]:
    """The slice, the first row and the texels of each band of the result. Bands hold whole blocks."""
    across, mixes_rows, deep = taps(recolouring.flags, source.size, size)
    down, deep = mixes_rows or Taps.unchanged(size.height), deep or Taps.unchanged(size.depth)
    texels_per_row = max(source.size.width, size.width) * max(source.size.height / size.height, 1)
    step = size.height if recolouring.destination.is_planar else 4 * max(int(_BAND_TEXELS / texels_per_row / 4), 1)
    for top in range(0, size.height, step):
        sources = down.sources[top : top + step]
        needed, places = np.unique(sources, return_inverse=True)
        band_down = Taps(places.reshape(sources.shape), down.weights[top : top + step])
        for z in range(size.depth):
            total = None
            for source_z, weight in zip(deep.sources[z], deep.weights[z], strict=True):
                rgba = recolouring.before(source.float_rows(source_z, needed))
                rgba = band_down.apply(rgba, axis=0) if mixes_rows else rgba
                rgba = across.apply(rgba, axis=1) if across else rgba
                rgba = rgba if weight == 1 else rgba * weight
                total = rgba if total is None else total + rgba
            assert total is not None
            yield z, top, recolouring.after(total, top)


def _is_plain_copy(source: Picture, size: Size, palette: Bytes | None, recolouring: _Recolouring) -> bool:
    if (source.format, source.size) != (recolouring.destination, size) or recolouring.colour_key:
        return False
    if source.format.kind is Kind.PALETTED and palette is not None and source.palette is not None:
        if not np.array_equal(palette, source.palette):
            return False
    return recolouring.flags & D3DX_FILTER_SRGB in (0, D3DX_FILTER_SRGB)


def convert(
    source: Picture,
    format: PixelFormat,
    size: Size | None = None,
    flags: int = D3DX_FILTER_NONE,
    colour_key: int = 0,
    palette: Bytes | None = None,
) -> Picture:
    """The picture in this format and size. When nothing has to change, its bytes are kept."""
    size = size or source.size
    filled = size if scales(flags) else Size(*map(min, size, source.size))
    recolouring = _Recolouring(source.format, format, flags, colour_key)
    if not scales(flags):
        source = source.crop(Box.whole(filled))
    if _is_plain_copy(source, size, palette, recolouring):
        return source if palette is None else replace(source, palette=palette)
    if source.format.is_planar:
        source = source.unblocked(Box.whole(source.size))
    palette = source.palette if palette is None else palette
    rows = np.empty((size.depth, format.row_count(size.height), format.row_bytes(size.width)), np.uint8)
    if filled != size:
        blank_height = size.height if format.is_planar else format.block_height
        blank = encode(format, np.zeros((blank_height, size.width, 4), np.float32), palette)
        rows[...] = blank
    with np.errstate(all="ignore"):  # Float formats may hold infinities.
        for z, top, rgba in _filtered_bands(source, filled, recolouring):
            if filled != size:
                wanted = size.height if format.is_planar else len(rgba) + -len(rgba) % format.block_height
                below = min(wanted, size.height - top) - len(rgba)
                rgba = np.pad(rgba, ((0, below), (0, size.width - filled.width), (0, 0)))
            band = encode(format, rgba, palette)
            rows[z, top // format.block_height :][: len(band)] = band
    return Picture(format, size, rows, palette if format.kind is Kind.PALETTED else None)


def smaller_levels(top: Picture, count: int, flags: int) -> Iterator[Picture]:
    """The next ``count`` mip levels. Each comes from the unrounded one before it, so errors do not add up."""
    exact = top
    for _ in range(count):
        exact = convert(exact, FLOAT_RGBA, exact.size.at_level(1), flags & ~D3DX_FILTER_SRGB | _both_or_neither(flags))
        yield convert(exact, top.format, flags=flags & ~D3DX_FILTER_SRGB, palette=top.palette)


def _both_or_neither(flags: int) -> int:
    """All the levels of a texture are in one colour space."""
    return D3DX_FILTER_SRGB if flags & D3DX_FILTER_SRGB else 0
