"""The spherical harmonics of a cube map."""

import math

import numpy as np

from d3d2gl import IDirect3DCubeTexture9
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.maths.harmonics import Spectrum, basis, read_order, with_spectrum
from d3d2gl.d3dx.textures.computing import CUBE_AXES
from d3d2gl.d3dx.textures.transfer import Levels

__all__ = ["D3DXSHProjectCubeMap"]

_TEXELS_AT_ONCE = 1 << 15


@with_spectrum
def D3DXSHProjectCubeMap(Order: int, pCubeMap: IDirect3DCubeTexture9) -> Spectrum:
    """Returns ``red, green, blue``, or writes to C's three outputs.

    Each texel of the top level counts by its solid angle.
    """
    order, levels = read_order(Order), Levels(expect("IDirect3DCubeTexture9", pCubeMap, "pCubeMap"))
    size = levels.size.width
    centres = (np.arange(size) + 0.5) * 2 / size - 1
    sums, total_weight = np.zeros((order * order, 3)), 0.0
    for face, (forward, right, down) in enumerate(CUBE_AXES):
        picture = levels.read(face, 0)
        for rows in np.array_split(np.arange(size), math.ceil(size * size / _TEXELS_AT_ONCE)):
            rays = (forward + centres[:, None] * right + centres[rows, None, None] * down).reshape(-1, 3)
            nearness = 1 / np.linalg.norm(rays, axis=1)
            colours = picture.float_rows(0, rows)[..., :3].reshape(-1, 3)
            sums += basis(order, *(rays.T * nearness)) @ (colours * nearness[:, None] ** 3)
            total_weight += (nearness**3).sum()
    red, green, blue = np.ascontiguousarray(sums.T * 4 * math.pi / total_weight, np.float32)
    return red, green, blue
