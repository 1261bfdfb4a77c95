"""Software skinning. Arrays here have a column for each vertex, so that numpy's inner loops are long."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.animation.influences import Influences
from d3d2gl.d3dx.meshes.declarations import Elements, vertex_size
from d3d2gl.d3dx.meshes.geometry import Geometry

Floats = NDArray[np.float32]

#: Neighbouring vertices share few bones. So the weights of a run of them make a small dense matrix, whose product is
#: far quicker than gathering a matrix for each weight, and memory stays linear in the mesh.
_RUN = 1024
#: OpenBLAS hands a larger product to its threads, which can take a whole frame to wake while the driver's are busy.
_MAX_WEIGHTS = 262_144 // 12
_MOVED = (D3DDECLUSAGE_POSITION, D3DDECLUSAGE_NORMAL, D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL)
_NO_FACES = np.empty((0, 3), np.int64)


class Skinner:
    def __init__(self, influences: Influences, elements: Elements) -> None:
        self._count, self._elements, self._stride = len(influences.counts), elements, vertex_size(elements)
        self._moved = [(e, e.Usage, e.UsageIndex, e.Type, e.Offset) for e in elements if e.Usage in _MOVED]
        self._runs = []
        pending = [(start, min(start + _RUN, self._count)) for start in range(0, self._count, _RUN)]
        while pending:
            start, end = pending.pop()
            listed = slice(*influences.vertices.searchsorted((start, end)))
            bones, rows = np.unique(influences.bones[listed], return_inverse=True)
            if len(bones) * (end - start) > _MAX_WEIGHTS and end - start > 1:
                pending += (start, middle := (start + end) // 2), (middle, end)
                continue
            weights = np.zeros((len(bones), end - start), np.float32)
            weights[rows, influences.vertices[listed] - start] = influences.weights[listed]
            self._runs.append((slice(start, end), bones, weights))

    def _blended(self, matrices: Floats) -> Floats:
        """Four rows of three for each vertex: the weighted sum of its bones' matrices."""
        entries = matrices[:, :, :3].reshape(-1, 12)
        blended = np.empty((12, self._count), np.float32)
        for columns, bones, weights in self._runs:
            np.matmul(entries.take(bones, 0).T, weights, out=blended[:, columns])
        return blended.reshape(4, 3, -1)

    def move(self, vertices: memoryview, matrices: Floats, normal_matrices: Floats | None) -> None:
        """In place. As in D3DX, normals are not normalised, and a vertex without weights ends at the origin."""
        with np.errstate(all="ignore"):
            plain = self._blended(matrices)
            for element, usage, index, kind, offset in self._moved:
                blended = plain
                if usage == D3DDECLUSAGE_NORMAL and normal_matrices is not None:
                    blended = self._blended(normal_matrices)
                elif usage == D3DDECLUSAGE_POSITION and index == 1:  # Microsoft documents this for the second one.
                    blended = self._blended(np.linalg.pinv(np.nan_to_num(matrices)).astype(np.float32))
                if kind in (D3DDECLTYPE_FLOAT3, D3DDECLTYPE_FLOAT4):
                    _transform(np.ndarray((3, self._count), "f4", vertices, offset, (4, self._stride)), blended, usage)
                else:
                    rows = np.frombuffer(vertices, np.uint8).reshape(self._count, self._stride)
                    geometry = Geometry(self._elements, rows, _NO_FACES, _NO_FACES[:, 0])
                    _transform((values := geometry.read(element)).T[:3], blended, usage)
                    geometry.write(element, values)


def _transform(vectors: NDArray[Any], blended: Floats, usage: int) -> None:
    moved = np.einsum("iv,ijv->jv", vectors.copy(), blended[:3])
    if usage == D3DDECLUSAGE_POSITION:
        moved += blended[3]
    vectors[0], vectors[1], vectors[2] = moved
