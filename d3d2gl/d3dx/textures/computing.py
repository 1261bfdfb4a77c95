"""Textures whose texels are worked out: mip levels, fills from a function, and normal maps."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from d3d2gl import IDirect3DBaseTexture9, IDirect3DCubeTexture9, IDirect3DTexture9, IDirect3DVolumeTexture9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.bounds import Size
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.maths.values import read_vector4, vector2, vector3
from d3d2gl.d3dx.textures.conversion import convert, smaller_levels
from d3d2gl.d3dx.textures.filters import read_filter
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.d3dx.textures.transfer import Levels, read_palette
from d3d2gl.formats import Kind
from d3d2gl.formats.arrays import Floats
from d3d2gl.formats.plain import LUMINANCE_WEIGHTS

__all__ = [
    "D3DXComputeNormalMap", "D3DXFillCubeTexture", "D3DXFillTexture", "D3DXFillVolumeTexture", "D3DXFilterCubeTexture",
    "D3DXFilterTexture", "D3DXFilterVolumeTexture",
]  # fmt: skip

Fill = Callable[[Any, Any, Any], Any]
"""Takes ``pTexCoord``, ``pTexelSize`` and ``pData``, and returns the four components of the texel."""

_TEXELS_AT_ONCE = 4096  # As Python objects
# For each cube face, the directions of its centre, of u and of v.
CUBE_AXES = np.array([
    [(1, 0, 0), (0, 0, -1), (0, -1, 0)], [(-1, 0, 0), (0, 0, 1), (0, -1, 0)],
    [(0, 1, 0), (1, 0, 0), (0, 0, 1)], [(0, -1, 0), (1, 0, 0), (0, 0, -1)],
    [(0, 0, 1), (1, 0, 0), (0, -1, 0)], [(0, 0, -1), (-1, 0, 0), (0, -1, 0)],
])  # fmt: skip
_HEIGHT_WEIGHTS: dict[int, Sequence[float]] = {
    D3DX_CHANNEL_RED: (1, 0, 0, 0),
    D3DX_CHANNEL_GREEN: (0, 1, 0, 0),
    D3DX_CHANNEL_BLUE: (0, 0, 1, 0),
    D3DX_CHANNEL_ALPHA: (0, 0, 0, 1),
    D3DX_CHANNEL_LUMINANCE: (*LUMINANCE_WEIGHTS, 0),
}


@explained
def D3DXFilterTexture(
    pBaseTexture: IDirect3DBaseTexture9, pPalette: Struct | Null, SrcLevel: int, MipFilter: int
) -> int:
    """Makes every level below ``SrcLevel`` from it."""
    levels = Levels(expect("IDirect3DBaseTexture9", pBaseTexture, "pBaseTexture"))
    palette, first = read_palette(pPalette, "pPalette"), arguments.dword(SrcLevel, "SrcLevel")
    first = 0 if first == D3DX_DEFAULT else first
    if first >= levels.count:
        raise invalid_call(f"SrcLevel is {first}, and the texture has {levels.count} levels")
    dither = D3DX_FILTER_DITHER if any(side & side - 1 for side in levels.size) else 0
    flags = read_filter(MipFilter, "MipFilter", D3DX_FILTER_BOX | dither)
    for face in levels.faces if first + 1 < levels.count else ():
        top = convert(levels.read(face, first, palette), levels.format)
        levels.write(face, smaller_levels(top, levels.count - first - 1, flags), first + 1)
    return D3D_OK


D3DXFilterCubeTexture = D3DXFilterVolumeTexture = D3DXFilterTexture


def _coordinates(size: Size, cube_face: int | None) -> tuple[Any, Sequence[float]]:
    """The (u, v, w) of each texel's centre, or its direction on a cube, and the size of a texel."""
    centres = (np.indices(size[::-1]).reshape(3, -1).T[:, ::-1] + 0.5) / size
    if cube_face is None:
        return centres, [1 / side for side in size]
    forward, *across = CUBE_AXES[cube_face]
    return forward + (centres[:, :2] * 2 - 1) @ across, (1 - abs(forward)) * 2 / size.width


def fill_levels(texture: Interface, compute: Callable[[Any, Sequence[float]], Any]) -> int:
    """Calls ``compute`` for each face and level with [texel, uvw] centres and a texel's size, for [texel, RGBA]."""
    levels = Levels(texture)

    def picture(face: int, size: Size) -> Picture:
        rgba = compute(*_coordinates(size, face if len(levels.faces) > 1 else None))
        return convert(Picture.from_floats(np.reshape(rgba, (*size[::-1], 4))), levels.format)

    for face in levels.faces:
        levels.write(face, (picture(face, levels.size.at_level(level)) for level in range(levels.count)))
    return D3D_OK


def _fill(texture: Interface, function: Fill, data: Any, dimensions: int) -> int:
    if not callable(function):
        raise wrong_type("pFunction", "a function of (pTexCoord, pTexelSize, pData)", function)
    vector = vector2 if dimensions == 2 else vector3

    def compute(centres: Any, texel_size: Sequence[float]) -> Floats:
        step, rgba = vector(*texel_size[:dimensions]), np.empty((len(centres), 4), np.float32)
        for first in range(0, len(centres), _TEXELS_AT_ONCE):
            places = centres[first : first + _TEXELS_AT_ONCE, :dimensions].tolist()
            rgba[first : first + len(places)] = [_texel(function(vector(*place), step, data)) for place in places]
        return rgba

    return fill_levels(texture, compute)


def _texel(result: Any) -> Sequence[float]:
    return read_vector4(result, "the result of pFunction")


def D3DXFillTexture(pTexture: IDirect3DTexture9, pFunction: Fill, pData: object = None) -> int:
    return _fill(expect("IDirect3DTexture9", pTexture, "pTexture"), pFunction, pData, dimensions=2)


def D3DXFillCubeTexture(pTexture: IDirect3DCubeTexture9, pFunction: Fill, pData: object = None) -> int:
    return _fill(expect("IDirect3DCubeTexture9", pTexture, "pTexture"), pFunction, pData, dimensions=3)


def D3DXFillVolumeTexture(pTexture: IDirect3DVolumeTexture9, pFunction: Fill, pData: object = None) -> int:
    return _fill(expect("IDirect3DVolumeTexture9", pTexture, "pTexture"), pFunction, pData, dimensions=3)


def _normals(heights: Floats, flags: int) -> Floats:
    """Unit normals from 3x3 central differences. Alpha is 1, less what higher neighbours hide if that is asked for."""
    rows, columns = heights.shape
    padded = np.pad(heights, ((1, 1), (0, 0)), "symmetric" if flags & D3DX_NORMALMAP_MIRROR_V else "wrap")
    padded = np.pad(padded, ((0, 0), (1, 1)), "symmetric" if flags & D3DX_NORMALMAP_MIRROR_U else "wrap")
    around = np.lib.stride_tricks.sliding_window_view(padded, (rows, columns))
    rgba = np.ones((rows, columns, 4), np.float32)
    rgba[..., 0] = (around[:, 0] - around[:, 2]).mean(axis=0) / 2
    rgba[..., 1] = (around[0] - around[2]).mean(axis=0) / 2
    rgba[..., :3] /= np.linalg.norm(rgba[..., :3], axis=2, keepdims=True)
    if flags & D3DX_NORMALMAP_INVERTSIGN:
        rgba[..., :3] *= -1
    if flags & D3DX_NORMALMAP_COMPUTE_OCCLUSION:
        rise = sum((neighbour - heights).clip(0, None) for line in around for neighbour in line) / 8
        rgba[..., 3] = 1 - rise / np.hypot(rise, 1)
    return rgba


@explained
def D3DXComputeNormalMap(
    pTexture: IDirect3DTexture9,
    pSrcTexture: IDirect3DTexture9,
    pSrcPalette: Struct | Null,
    Flags: int,
    Channel: int,
    Amplitude: float,
) -> int:
    target = Levels(expect("IDirect3DTexture9", pTexture, "pTexture"))
    source = Levels(expect("IDirect3DTexture9", pSrcTexture, "pSrcTexture"))
    flags, amplitude = arguments.dword(Flags, "Flags"), arguments.real(Amplitude, "Amplitude")
    weights = _HEIGHT_WEIGHTS.get(arguments.dword(Channel, "Channel"))
    if weights is None:
        raise invalid_call(f"Channel is {Channel}; it must be exactly one D3DX_CHANNEL flag")
    if source.size != target.size:
        raise invalid_call(f"pTexture is {target.size} and pSrcTexture is {source.size}; they must be the same size")
    top = source.read(0, 0, read_palette(pSrcPalette, "pSrcPalette"))

    def picture(level: int, heights: Picture) -> Picture:
        # Texels lie twice as far apart on each smaller level.
        rgba = _normals(heights.floats()[0] @ np.array(weights, np.float32) * (amplitude / 2**level), flags)
        if target.format.kind not in (Kind.SIGNED, Kind.FLOAT):
            rgba[..., :3] = rgba[..., :3] / 2 + 0.5
        return convert(Picture.from_floats(rgba[None]), target.format)

    exact = Picture.from_floats(top.floats())
    chain = [exact, *smaller_levels(exact, target.count - 1, D3DX_FILTER_BOX)]
    with np.errstate(all="ignore"):  # Float heights, and the amplitude, may be infinite.
        target.write(0, (picture(level, heights) for level, heights in enumerate(chain)))
    return D3D_OK
