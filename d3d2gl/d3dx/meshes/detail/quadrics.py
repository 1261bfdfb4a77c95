"""What a collapse costs: Garland and Heckbert's quadric error (1997), and Hoppe's for attributes (1999)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.meshes.geometry import Indices, face_normals, sums_by

Reals = NDArray[np.float64]


def homogeneous(positions: Reals) -> Reals:
    return np.column_stack([positions, np.ones(len(positions))])


def plane_quadrics(normals: Reals, through: Reals, weights: Reals) -> Reals:
    """Matrices that give the weighted square of a point's distance to each plane."""
    planes = np.c_[normals, -(normals * through).sum(1)]
    return np.asarray(planes[:, :, None] * planes[:, None] * weights[:, None, None])


def evaluate(quadrics: Reals, points: Reals) -> Reals:
    return np.asarray(np.einsum("ni,nij,nj->n", points, quadrics, points))


def corner_sums(owners: Indices, values: NDArray[Any], count: int) -> Reals:
    """Adds each face's value to the owners of its three corners."""
    return np.asarray(sum(sums_by(column, values, count) for column in owners.T))


class AttributeErrors:
    """Over a face, each attribute is a linear function of position. An error is a departure from those functions."""

    def __init__(self, corners: Reals, values: Reals, owners: Indices, importance: Reals) -> None:
        """The positions, attributes and owners of each face's corners, and a weight for each owner."""
        normals, edges = face_normals(corners), corners[:, 1:] - corners[:, :1]
        squares = (normals**2).sum(1)
        duals = np.stack([np.cross(edges[:, 1], normals), np.cross(normals, edges[:, 0])], 2)
        gradients = duals @ (values[:, 1:] - values[:, :1]) / np.where(squares > 0, squares, np.inf)[:, None, None]
        functions = np.concatenate([gradients, values[:, :1] - corners[:, :1] @ gradients], 1)
        areas = np.sqrt(squares)[:, None, None] / 2
        terms = areas * functions @ functions.transpose(0, 2, 1), areas * functions, areas
        self._terms = [corner_sums(owners, term, len(importance)) * importance[:, None, None] for term in terms]

    def at(self, owners: Indices, points: Reals, values: Reals) -> Reals:
        """The error when each owner's corners move to a point and take these values."""
        square, mixed, area = (term[owners] for term in self._terms)
        crossed = np.einsum("ni,nij,nj->n", points, mixed, values)
        errors: Reals = evaluate(square, points) - 2 * crossed + area[:, 0, 0] * (values**2).sum(1)
        return errors.clip(0)

    def hand_on(self, leavers: Indices, heirs: Indices) -> None:
        for term in self._terms:
            np.add.at(term, heirs, term[leavers])
