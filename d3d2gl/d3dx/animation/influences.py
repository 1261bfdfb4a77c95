"""Which bones move which vertices."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.maths.values import D3DXMATRIX
from d3d2gl.d3dx.meshes.geometry import Indices
from d3d2gl.observer import tolerate

#: D3DX ignores a weight of 2. This allows for exporters' rounding.
MAX_WEIGHT = 1.01


class Bone:
    """Its arrays are replaced, never changed, so clones can share them."""

    def __init__(self, name: str | None, offset: bytes, vertices: Indices, weights: NDArray[np.float32]) -> None:
        self.name, self.offset = name, D3DXMATRIX.from_buffer_copy(offset)
        self.vertices, self.weights = vertices, weights

    def copy(self) -> "Bone":
        return Bone(self.name, bytes(self.offset), self.vertices, self.weights)


def places_in_groups(sizes: Indices) -> Indices:
    """0, 1, 2, ... through each of a row of groups."""
    places: Indices = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def remap(bones: list[Bone], sources: Indices) -> None:
    """Gives each vertex the weights of the one that it came from. A vertex may have been copied, or dropped."""
    order = np.argsort(sources, kind="stable")
    ordered = sources[order]
    for bone in bones:
        starts = ordered.searchsorted(bone.vertices)
        copies = ordered.searchsorted(bone.vertices, "right") - starts
        bone.vertices = order[np.repeat(starts, copies) + places_in_groups(copies)]
        bone.weights = np.repeat(bone.weights, copies)


class Influences(NamedTuple):
    """The weights that count, sorted by vertex and then from the strongest down."""

    vertices: Indices
    bones: Indices
    weights: NDArray[np.float32]
    counts: Indices  # For each vertex

    @staticmethod
    def of(bones: list[Bone], vertex_count: int, least: float) -> "Influences":
        vertices = np.concatenate([np.empty(0, np.int64), *(bone.vertices for bone in bones)])
        weights = np.concatenate([np.empty(0, np.float32), *(bone.weights for bone in bones)])
        owners = np.repeat(np.arange(len(bones)), [len(bone.vertices) for bone in bones])
        if (weights > MAX_WEIGHT).any():
            tolerate("animation", f"ID3DXSkinInfo: a weight is {np.nanmax(weights):g}; those above 1 are ignored")
        counted = (weights > 0) & (weights >= least) & (weights <= MAX_WEIGHT)
        # A bone may list a vertex twice.
        pairs, pair_of = np.unique(vertices[counted] * len(bones) + owners[counted], return_inverse=True)
        vertices, owners = np.divmod(pairs, max(len(bones), 1))
        weights = np.bincount(pair_of, weights[counted]).astype(np.float32)
        order = np.lexsort((-weights, vertices))
        return Influences(vertices[order], owners[order], weights[order], np.bincount(vertices, minlength=vertex_count))

    def most_on_a_face(self, faces: Indices) -> int:
        counts, starts = self.counts[faces.ravel()], (np.cumsum(self.counts) - self.counts)[faces.ravel()]
        bones = self.bones[np.repeat(starts, counts) + places_in_groups(counts)]
        stride = bones.max(initial=0) + 1
        pairs = np.unique(np.repeat(np.arange(faces.size) // 3, counts) * stride + bones)
        return int(np.bincount(pairs // stride).max(initial=0))

    def strongest(self, limit: int) -> tuple[Indices, NDArray[np.float32]]:
        """Bones and weights in a row for each vertex, filled up with -1 and 0."""
        places = places_in_groups(self.counts)
        kept = places < limit
        bones, weights = np.full((len(self.counts), limit), -1), np.zeros((len(self.counts), limit), np.float32)
        bones[self.vertices[kept], places[kept]] = self.bones[kept]
        weights[self.vertices[kept], places[kept]] = self.weights[kept]
        return bones, weights
