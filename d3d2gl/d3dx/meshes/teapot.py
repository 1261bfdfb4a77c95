"""The Utah teapot, from the Bézier patches that Martin Newell made in 1975 and that are in the public domain.

Newell's 32 patches are two surfaces of revolution, a bottom and two tubes, so their control points are written here as
outlines. In each, every third point ends one patch and starts the next.
"""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.meshes.geometry import Indices, grid_faces, smooth_normals
from d3d2gl.d3dx.meshes.topology import first_equal_rows

_STEPS = 6  # Along each side of a patch. This gives the 1178 vertices and 2256 faces of D3DX's teapot.

# Radius and height.
_BODY = (
    (1.4, 2.4), (1.3375, 2.53125), (1.4375, 2.53125), (1.5, 2.4), (1.75, 1.875), (2, 1.35), (2, 0.9),
    (2, 0.45), (1.5, 0.225), (1.5, 0.15), (1.5, 0.075), (1.425, 0), (0, 0),
)  # fmt: skip
_LID = (0, 3.15), (0.8, 3.15), (0, 2.85), (0.2, 2.7), (0.4, 2.55), (1.3, 2.55), (1.3, 2.4)
# A circle of four curves, as x and z.
_CIRCLE = (
    (1, 0), (1, 0.56), (0.56, 1), (0, 1), (-0.56, 1), (-1, 0.56), (-1, 0),
    (-1, -0.56), (-0.56, -1), (0, -1), (0.56, -1), (1, -0.56), (1, 0),
)  # fmt: skip
# The x and height of one edge, those of the other, and the reach to either side.
_HANDLE = (
    (-1.6, 2.025, -1.5, 2.25, 0.3), (-2.3, 2.025, -2.5, 2.25, 0.3), (-2.7, 2.025, -3, 2.25, 0.3),
    (-2.7, 1.8, -3, 1.8, 0.3), (-2.7, 1.575, -3, 1.35, 0.3), (-2.5, 1.125, -2.65, 0.9375, 0.3),
    (-2, 0.9, -1.9, 0.6, 0.3),
)  # fmt: skip
_SPOUT = (
    (1.7, 1.425, 1.7, 0.6, 0.66), (2.6, 1.425, 3.1, 0.825, 0.66), (2.3, 2.1, 2.4, 2.025, 0.25),
    (2.7, 2.4, 3.3, 2.4, 0.25), (2.8, 2.475, 3.525, 2.49375, 0.25), (2.9, 2.475, 3.45, 2.5125, 0.15),
    (2.8, 2.4, 3.2, 2.4, 0.15),
)  # fmt: skip


def _revolved(outline: Any) -> NDArray[Any]:
    return np.array([[(radius * x, height, radius * z) for x, z in _CIRCLE] for radius, height in outline])


def _tube(sections: Any) -> NDArray[Any]:
    return np.array([
        [(x1, y1, 0), (x1, y1, z), (x2, y2, z), (x2, y2, 0), (x2, y2, -z), (x1, y1, -z), (x1, y1, 0)]
        for x1, y1, x2, y2, z in sections
    ])  # fmt: skip


def _along_curves(control: NDArray[Any]) -> NDArray[Any]:
    """Points on the cubic curves that run along the first axis."""
    t = np.arange(_STEPS) / _STEPS
    weights = np.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], 1)
    curves = [np.tensordot(weights, control[start : start + 4], 1) for start in range(0, len(control) - 1, 3)]
    return np.concatenate([*curves, control[-1:]])


def _surface(control: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    """Points and faces, joined along the seam and at a pole."""
    grid = _along_curves(_along_curves(control).swapaxes(0, 1)).swapaxes(0, 1)
    points = grid.reshape(-1, 3)
    kept, numbers = np.unique(first_equal_rows(points.round(6)), return_inverse=True)
    faces = grid_faces(numbers.reshape(grid.shape[:2]))
    return points[kept], faces[(faces != np.roll(faces, 1, 1)).all(1)]


@functools.cache
def teapot() -> tuple[NDArray[Any], NDArray[Any], Indices]:
    """Positions, normals and faces. As in D3DX, the body's radius is 1 and the mean of the vertices is the origin."""
    points, faces = np.empty((0, 3)), np.empty((0, 3), np.int64)
    for new_points, new_faces in map(_surface, (_revolved(_BODY), _tube(_HANDLE), _tube(_SPOUT), _revolved(_LID))):
        points, faces = np.vstack([points, new_points]), np.vstack([faces, new_faces + len(points)])
    points = (points - points.mean(0)) / 2
    return points, smooth_normals(points, faces, np.arange(len(points))), faces
