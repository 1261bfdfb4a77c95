"""Environment maps that lie in a disc, and how a cube map is drawn into one.

In each, a direction's x grows to the right and its y upwards.
"""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.drawing2d.device_state import set_pipeline
from d3d2gl.d3dx.interfaces import Interface, released
from d3d2gl.d3dx.meshes.geometry import grid_faces

Profile = Callable[[NDArray[Any]], tuple[NDArray[Any], NDArray[Any]]]
"""From distances to the disc's centre, the directions seen there: their parts away from the z axis and along it."""

_RINGS, _SPOKES = 48, 96
_FVF = D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0)


def hemisphere(radii: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return radii.clip(0, 1), np.sqrt(1 - radii.clip(0, 1) ** 2)


def mirror_ball(radii: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    outward, forward = hemisphere(radii)
    return 2 * outward * forward, 2 * forward**2 - 1


def paraboloid(radii: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    return 2 * radii, 1 - radii**2


class FlatMap(NamedTuple):
    profile: Profile
    centre: int
    """The z of the direction at the centre: 1 or -1."""


@functools.lru_cache(maxsize=8)
def _disc(flat_map: FlatMap, width: int, height: int) -> tuple[NDArray[np.float32], NDArray[np.uint16]]:
    """Rings crowd towards the rim, where directions change fastest. A few more reach into the corners."""
    radii = np.r_[np.sin(np.linspace(0, np.pi / 2, _RINGS)), 1.05, 1.2, 1.5][:, None]
    angles = np.linspace(0, 2 * np.pi, _SPOKES + 1)
    x, y, (outward, forward) = np.cos(angles), np.sin(angles), flat_map.profile(radii)
    on_screen = (1 + radii * x) * width / 2 - 0.5, (1 - radii * y) * height / 2 - 0.5, 0, 1
    vertices = np.stack(np.broadcast_arrays(*on_screen, outward * x, outward * y, forward * flat_map.centre), -1)
    faces = grid_faces(np.arange(radii.size * angles.size).reshape(radii.size, -1))
    return vertices.reshape(-1, 7).astype(np.float32), faces.astype(np.uint16)


def draw_flat_map(device: Interface, cube: Interface, flat_map: FlatMap, width: int, height: int) -> None:
    """Fills the render target, and leaves the device's states as they were."""
    vertices, faces = _disc(flat_map, width, height)
    with released(device.CreateStateBlock(D3DSBT_ALL)) as programs_states:
        try:
            set_pipeline(device, False, D3DTADDRESS_CLAMP, D3DTEXF_LINEAR)
            device.SetRenderState(D3DRS_SCISSORTESTENABLE, False)
            device.SetTexture(0, cube)
            device.SetFVF(_FVF)
            device.DrawIndexedPrimitiveUP(
                D3DPT_TRIANGLELIST, 0, len(vertices), len(faces), faces, D3DFMT_INDEX16, vertices, vertices.strides[0]
            )
        finally:
            programs_states.Apply()
