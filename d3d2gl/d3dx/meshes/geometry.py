"""A mesh's contents as arrays, apart from any device."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import Elements, vertex_size
from d3d2gl.d3dx.meshes.definitions import D3DXATTRIBUTERANGE
from d3d2gl.d3dx.meshes.vertices import NORMAL, POSITION, TYPE_SIZES, Channel, Semantic, decode, encode, widen

Indices = NDArray[np.int64]


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    """Zero vectors stay zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: NDArray[Any] = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def corner_angles(corners: NDArray[Any]) -> NDArray[Any]:
    """``corners`` holds the three positions of each face."""
    ahead, behind = np.roll(corners, -1, 1) - corners, np.roll(corners, 1, 1) - corners
    return np.asarray(np.arctan2(np.linalg.norm(np.cross(ahead, behind), axis=2), (ahead * behind).sum(2)))


def face_normals(corners: NDArray[Any]) -> NDArray[Any]:
    """Each is as long as twice its face's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def sums_by(groups: Indices, values: NDArray[Any], count: int) -> NDArray[Any]:
    """The sum of the rows of ``values`` in each of ``count`` groups."""
    columns = values.reshape(groups.size, -1).T
    sums = np.stack([np.bincount(groups.ravel(), column, count) for column in columns], 1)
    return sums.reshape(count, *values.shape[groups.ndim :])


def smooth_normals(positions: NDArray[Any], faces: Indices, point_reps: Indices) -> NDArray[Any]:
    """The mean of the normals of the faces at each point, weighted by their angles there."""
    corners = positions[faces].astype(np.float64)
    shares = unit(face_normals(corners))[:, None] * corner_angles(corners)[..., None]
    return unit(sums_by(point_reps[faces], shares, len(positions))[point_reps])


def grid_faces(grid: Indices) -> Indices:
    """Two triangles for each cell of a table of vertex indices."""
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]
    return np.stack([a, b, c, b, d, c], -1).reshape(-1, 3)


def runs(values: NDArray[Any]) -> list[tuple[int, int, int]]:
    """The value, the start and the length of each stretch of equal values."""
    starts = np.flatnonzero(np.diff(values.astype(np.int64), prepend=-1))
    return list(
        zip(values[starts].tolist(), starts.tolist(), np.diff(starts, append=len(values)).tolist(), strict=True)
    )


def _fvf_order(semantic: Semantic) -> tuple[int, int]:
    """Usages are numbered in a flexible vertex format's order, but for colours."""
    usage, index = semantic
    return (D3DDECLUSAGE_PSIZE, 16 + index) if usage == D3DDECLUSAGE_COLOR else semantic


def _columns(element: D3DVERTEXELEMENT9) -> slice:
    return slice(element.Offset, element.Offset + TYPE_SIZES[element.Type])


@dataclass
class Geometry:
    elements: Elements
    vertices: NDArray[np.uint8]  # A row of bytes for each
    faces: Indices
    subsets: Indices  # One for each face

    @staticmethod
    def from_channels(channels: dict[Semantic, Channel], faces: Indices, subsets: Indices) -> "Geometry":
        elements: Elements = []
        columns = []
        for semantic in sorted(channels, key=_fvf_order):
            kind, values = channels[semantic]
            elements.append(D3DVERTEXELEMENT9(0, vertex_size(elements), kind, D3DDECLMETHOD_DEFAULT, *semantic))
            columns.append(encode(values, kind))
        return Geometry(elements, np.hstack(columns), faces, subsets)

    @staticmethod
    def from_surface(positions: NDArray[Any], normals: NDArray[Any], faces: Indices) -> "Geometry":
        vectors = {POSITION: positions, NORMAL: normals}
        channels = {key: Channel(D3DDECLTYPE_FLOAT3, widen(rows.reshape(-1, 3))) for key, rows in vectors.items()}
        return Geometry.from_channels(channels, faces, np.zeros(len(faces), np.int64))

    def element(self, semantic: Semantic) -> D3DVERTEXELEMENT9 | None:
        return next((element for element in self.elements if (element.Usage, element.UsageIndex) == semantic), None)

    def read(self, element: D3DVERTEXELEMENT9) -> NDArray[np.float32]:
        return decode(self.vertices[:, _columns(element)], element.Type)

    def write(self, element: D3DVERTEXELEMENT9, values: NDArray[Any]) -> None:
        self.vertices[:, _columns(element)] = encode(widen(values), element.Type)

    def _position_element(self) -> D3DVERTEXELEMENT9:
        positions = (each for each in self.elements if each.Usage in (D3DDECLUSAGE_POSITION, D3DDECLUSAGE_POSITIONT))
        element = min(positions, key=lambda each: (each.UsageIndex, each.Usage), default=None)
        if element is None:
            raise invalid_call("the mesh's vertices have no position")
        return element

    def positions(self) -> NDArray[np.float32]:
        return self.read(self._position_element())[:, :3]

    def set_positions(self, positions: NDArray[Any]) -> None:
        """A fourth component stays as it is."""
        element = self._position_element()
        self.write(element, np.c_[positions, self.read(element)[:, 3]])

    def with_vertices(self, old_vertices: Indices, faces: Indices) -> "Geometry":
        """``old_vertices`` tells which vertex each new one is a copy of."""
        return replace(self, vertices=self.vertices[old_vertices], faces=faces)

    def converted(self, elements: Elements) -> "Geometry":
        """With another layout. Elements are matched by usage and index, and new ones are zero."""
        result = replace(self, elements=elements, vertices=np.zeros((len(self.vertices), vertex_size(elements)), "u1"))
        for target in elements:
            source = self.element((target.Usage, target.UsageIndex))
            if source and source.Type == target.Type:
                result.vertices[:, _columns(target)] = self.vertices[:, _columns(source)]
            elif source:
                result.write(target, self.read(source))
        return result

    def attribute_range(self, subset: int, start: int, count: int) -> D3DXATTRIBUTERANGE:
        used = self.faces[start : start + count]
        vertices = (used.min(), used.max() - used.min() + 1) if len(used) else (0, 0)
        return D3DXATTRIBUTERANGE(subset, start, count, *vertices)

    def attribute_table(self) -> list[D3DXATTRIBUTERANGE]:
        """For faces that are sorted by subset."""
        return [self.attribute_range(*run) for run in runs(self.subsets)]
