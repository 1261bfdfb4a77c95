"""Every level of detail of a mesh at once.

A collapse merges a point into a neighbour. Level n is the mesh after the first n collapses. Each face, vertex and point
has an end, the first level that lacks it, and a vertex or a point has an heir that takes its place from then on. So any
level follows from a few operations on arrays, however far it is from the last.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.meshes import topology
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices

NEVER = 0xFFFFFFFF


class Lineage(NamedTuple):
    ends: Indices
    heirs: Indices

    def holders(self, level: int) -> Indices:
        """What stands in each one's place at this level."""
        holders = np.where(self.ends <= level, self.heirs, np.arange(len(self.ends)))
        for _ in range(len(holders).bit_length()):
            if np.array_equal(further := holders[holders], holders):
                break
            holders = further
        return holders


@dataclass(frozen=True)
class History:
    """Once ``trimmed``, faces are sorted by subset, and the vertices of each level come before all others."""

    finest: Geometry
    face_ends: Indices
    vertices: Lineage
    points: Lineage
    vertex_points: Indices
    point_positions: NDArray[np.float32]
    errors: NDArray[np.float32]
    """One for each collapse."""

    @property
    def coarsest(self) -> int:
        return len(self.errors)

    def faces_at(self, level: int) -> Indices:
        return np.flatnonzero(self.face_ends > level)

    def vertex_count(self, level: int) -> int:
        return int(np.count_nonzero(self.vertices.ends > level))

    def level_for(self, count: int, counts_faces: bool) -> int:
        """The finest level with no more than so many faces or vertices, or else the coarsest."""
        ends = self.face_ends if counts_faces else self.vertices.ends
        surplus = len(ends) - count
        return min(int(np.partition(ends, surplus - 1)[surplus - 1]), self.coarsest) if surplus > 0 else 0

    def positions_at(self, level: int) -> NDArray[np.float32]:
        """A vertex that outlives its point, as those of a flat-shaded mesh do, moves to the point's heir."""
        points = self.points.holders(level)[self.vertex_points]
        has_moved = ((points != self.vertex_points) & (self.vertices.ends > level))[:, None]
        return np.where(has_moved, self.point_positions[points], self.finest.positions())

    def corners_at(self, level: int) -> Indices:
        return self.vertices.holders(level)[self.finest.faces[self.faces_at(level)]]

    def geometry_at(self, level: int) -> Geometry:
        vertices, subsets = self.finest.vertices[: self.vertex_count(level)], self.finest.subsets[self.faces_at(level)]
        geometry = Geometry(self.finest.elements, vertices.copy(), self.corners_at(level), subsets)
        geometry.set_positions(self.positions_at(level)[: len(vertices)])
        return geometry

    def adjacency_at(self, level: int) -> Indices:
        corners = self.vertex_points[self.finest.faces[self.faces_at(level)]]
        return topology.adjacency_from_point_reps(corners, self.points.holders(level))

    def ancestors_at(self, level: int) -> Indices:
        """For each vertex, the one of this level that it has become. One whose faces are all gone gets a neighbour."""
        ancestors, count = self.vertices.holders(level), self.vertex_count(level)
        points = self.points.holders(level)[self.vertex_points]
        residents = np.zeros(len(self.point_positions), np.int64)
        residents[points[:count]] = np.arange(count)
        return np.where(ancestors < count, ancestors, residents[points])

    def with_face_order(self, old_faces: Indices) -> "History":
        finest = replace(self.finest, faces=self.finest.faces[old_faces], subsets=self.finest.subsets[old_faces])
        return replace(self, finest=finest, face_ends=self.face_ends[old_faces])

    def trimmed(self, finest: int, coarsest: int) -> tuple["History", Indices, Indices]:
        """Only these levels and those between, with which face each face was and which vertex each vertex was."""

        def shifted(ends: Any) -> Indices:
            return np.where(ends > coarsest, NEVER, np.maximum(ends - finest, 0))

        old_faces = self.faces_at(finest)
        old_faces = old_faces[np.argsort(self.finest.subsets[old_faces], kind="stable")]
        vertex_ends = shifted(self.vertices.ends)
        old_vertices = np.argsort(-vertex_ends, kind="stable")[: self.vertex_count(finest)]
        numbers = np.zeros(len(vertex_ends), np.int64)
        numbers[old_vertices] = np.arange(len(old_vertices))
        faces = numbers[self.vertices.holders(finest)[self.finest.faces[old_faces]]]
        geometry = replace(self.finest.with_vertices(old_vertices, faces), subsets=self.finest.subsets[old_faces])
        geometry.set_positions(self.positions_at(finest)[old_vertices])
        history = History(
            geometry,
            shifted(self.face_ends[old_faces]),
            Lineage(vertex_ends[old_vertices], numbers[self.vertices.heirs[old_vertices]]),
            Lineage(shifted(self.points.ends), self.points.heirs),
            self.points.holders(finest)[self.vertex_points[old_vertices]],
            self.point_positions,
            self.errors[finest:coarsest],
        )
        return history, old_faces, old_vertices
