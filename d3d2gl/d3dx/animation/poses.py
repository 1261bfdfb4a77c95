"""The arithmetic of poses, for all frames at once.

A pose is an array of three planes with a row of four floats for each frame: the scale and a 1, the rotation as a
quaternion of any length but zero, and the translation and a 1.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.meshes.geometry import unit

Pose = NDArray[np.float64]

SCALE, ROTATION, TRANSLATION = range(3)
AT_REST = np.array([(1.0, 1, 1, 1), (0, 0, 0, 1), (0, 0, 0, 1)])
CONJUGATE = np.array([-1.0, -1, -1, 1])

# A rotation matrix times its quaternion's squared length is linear in the products of the quaternion's components.
_PRODUCTS = "xx yy zz ww xy xz yz xw yw zw".split()
_ENTRIES = (
    "+ww+xx-yy-zz", "+xy+xy+zw+zw", "+xz+xz-yw-yw", "",
    "+xy+xy-zw-zw", "+ww-xx+yy-zz", "+yz+yz+xw+xw", "",
    "+xz+xz+yw+yw", "+yz+yz-xw-xw", "+ww-xx-yy+zz", "",
    "", "", "", "+ww+xx+yy+zz",
)  # fmt: skip
_TO_ENTRIES = np.array([[e.count("+" + p) - e.count("-" + p) for e in _ENTRIES] for p in _PRODUCTS], np.float64)
# Products with these pick and repeat columns, sooner than indexing does for arrays as small as a skeleton's.
_FIRST, _SECOND = (np.array([[p[side] == axis for p in _PRODUCTS] for axis in "xyzw"], np.float64) for side in (0, 1))
_TO_ROWS = np.repeat(np.identity(4), 4, axis=1)
_SUM = np.ones((4, 4))


def matrices(pose: Pose) -> NDArray[np.float32]:
    """Sixteen floats for each frame: it is scaled, then rotated, then moved."""
    rotation = pose[ROTATION]
    entries = (rotation.dot(_FIRST) * rotation.dot(_SECOND)).dot(_TO_ENTRIES)
    entries *= (pose[SCALE] / entries[:, 15:]).dot(_TO_ROWS)
    entries[:, 12:] = pose[TRANSLATION]
    result: NDArray[np.float32] = entries.astype(np.float32)
    return result


def normalised(pose: Pose) -> Pose:
    """Gives the rotations unit length, in place."""
    rotation = pose[ROTATION]
    rotation /= np.sqrt((rotation * rotation).dot(_SUM))
    return pose


def mixed(poses: list[Pose], weights: list[NDArray[np.float64]]) -> tuple[Pose, NDArray[np.float64]]:
    """The weighted mean, and the total weight. A frame without any has the first pose. Weights have a plane's shape."""
    total = sum(weights[1:], weights[0])
    is_free = total == 0
    shares = 1 / (total + is_free)
    result = normalised(poses[0]) * ((weights[0] + is_free) * shares)
    for pose, weight in zip(poses[1:], weights[1:], strict=True):
        rotation = normalised(pose)[ROTATION]
        rotation *= np.copysign(1.0, (rotation * result[ROTATION]).dot(_SUM))  # The shorter way round
        result += pose * (weight * shares)
    return result, total


def by_shorter_ways(rotations: NDArray[Any]) -> NDArray[Any]:
    """The same rotations, with the signs that lead from each quaternion to the next by the shorter way round."""
    steps = np.where((rotations[1:] * rotations[:-1]).sum(1) < 0, -1, 1)
    result = rotations.copy()
    result[1:] *= np.cumprod(steps)[:, None]
    return result


def decomposed(transforms: NDArray[Any]) -> Pose:
    """The pose nearest to each 4x4 matrix. A mirror always shows in the x scale, so that neighbours can be mixed."""
    rows = transforms[:, :3, :3]
    scales = np.linalg.norm(rows, axis=2)
    scales[np.linalg.det(rows) < 0, 0] *= -1
    axes = unit(rows) * np.copysign(1.0, scales)[..., None]
    # An axis that is scaled to nothing stands square to the other two.
    axes = np.where((scales == 0)[..., None], unit(np.cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]])), axes)
    (m11, m12, m13), (m21, m22, m23), (m31, m32, m33) = axes.transpose(1, 2, 0)
    # Row i is the quaternion times four times its component i. The largest keeps the most precision.
    multiples = np.array([
        (1 + m11 - m22 - m33, m12 + m21, m13 + m31, m23 - m32),
        (m12 + m21, 1 - m11 + m22 - m33, m23 + m32, m31 - m13),
        (m13 + m31, m23 + m32, 1 - m11 - m22 + m33, m12 - m21),
        (m23 - m32, m31 - m13, m12 - m21, 1 + m11 + m22 + m33),
    ])  # fmt: skip
    pose = np.ones((3, len(transforms), 4))
    pose[SCALE, :, :3], pose[TRANSLATION, :, :3] = scales, transforms[:, 3, :3]
    pose[ROTATION] = unit(multiples[multiples.diagonal().argmax(1), :, np.arange(len(transforms))])
    return pose
