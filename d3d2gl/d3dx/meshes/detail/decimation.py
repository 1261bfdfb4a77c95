"""Chooses the collapses that simplify a mesh.

A point always moves onto a neighbour, so no vertex is made up. The work goes in rounds: each prices every edge at once,
and carries out the cheapest collapses that do not touch one another.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3DDECLUSAGE_POSITION, D3DDECLUSAGE_POSITIONT
from d3d2gl.d3dx.meshes.definitions import D3DXATTRIBUTEWEIGHTS
from d3d2gl.d3dx.meshes.detail.history import NEVER, History, Lineage
from d3d2gl.d3dx.meshes.detail.quadrics import (
    AttributeErrors,
    Reals,
    corner_sums,
    evaluate,
    homogeneous,
    plane_quadrics,
)
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, face_normals, sums_by, unit
from d3d2gl.d3dx.meshes.topology import first_equal_rows, next_corners
from d3d2gl.d3dx.meshes.vertices import field_for
from d3d2gl.d3dx.results import D3DXERR_INVALIDMESH

_POSITIONS = (D3DDECLUSAGE_POSITION, D3DDECLUSAGE_POSITIONT)
_MOST_FACES_MOVED = 32  # The hub of a larger fan waits until its rim has been thinned.
_LEAST_COSINE = 0.2  # Between a face's normals before and after
_FEW_EDGES = 300  # With no more candidates than this, each round carries out only the best.
_BORDER_STIFFNESS = 4.0
_EVENNESS = 1e-7  # Where nothing else tells edges apart, the shorter goes first.


class _Collapses(NamedTuple):
    """Edges with a direction. Each has a corner in each of its two faces; at a border the two are the same."""

    leaving: Indices
    staying: Indices

    def only(self, chosen: Any) -> "_Collapses":
        return _Collapses(self.leaving[chosen], self.staying[chosen])

    @property
    def opposite(self) -> Indices:
        return self.leaving - self.leaving % 3 + 3 - self.leaving % 3 - self.staying % 3


class _Surface:
    """How the faces of one round hang together. ``at`` has the point of each corner."""

    def __init__(self, at: Indices, point_count: int) -> None:
        self.at, self._point_count, corners = at, point_count, np.arange(len(at))
        self.ahead, self.behind = at[next_corners(corners)], at[next_corners(corners, 2)]
        order = np.argsort(keys := self._keys(at, self.ahead))
        self._edge_keys, firsts, uses = np.unique(keys[order], return_index=True, return_counts=True)
        starts = np.c_[order[firsts], order[firsts + uses - 1]]
        ends = next_corners(starts)
        agrees = at[starts] == at[starts[:, :1]]
        self.edges = _Collapses(np.where(agrees, starts, ends), np.where(agrees, ends, starts))
        self.is_border = uses == 1
        self.on_border, self.is_stuck = self._ends_of(self.is_border), self._ends_of(uses > 2)
        self.valences = np.bincount(at, minlength=point_count)
        self._fans, self._fan_starts = np.argsort(at), self.valences.cumsum() - self.valences

    def _keys(self, a: Indices, b: Indices) -> Indices:
        return np.asarray(np.minimum(a, b) * self._point_count + np.maximum(a, b))

    def _ends_of(self, edges: NDArray[np.bool_]) -> NDArray[np.bool_]:
        ends = self.at[np.r_[self.edges.leaving[edges, 0], self.edges.staying[edges, 0]]]
        return np.bincount(ends, minlength=self._point_count) > 0

    def ends(self, collapses: _Collapses) -> tuple[Indices, Indices]:
        return self.at[collapses.leaving[:, 0]], self.at[collapses.staying[:, 0]]

    def are_joined(self, a: Indices, b: Indices) -> NDArray[np.bool_]:
        keys = self._keys(a, b)
        return np.asarray(self._edge_keys[np.searchsorted(self._edge_keys, keys) % len(self._edge_keys)] == keys)

    def corners_of(self, points: Indices) -> tuple[Indices, Indices]:
        """The corners at all these points, and for each the place of its point in the list."""
        counts = self.valences[points]
        places = np.repeat(np.arange(len(points)), counts)
        return self._fans[
            np.arange(len(places)) + (self._fan_starts[points] + counts - counts.cumsum())[places]
        ], places


class _Decimator:
    def __init__(self, geometry: Geometry, reps: Indices, weights: D3DXATTRIBUTEWEIGHTS, importance: Reals) -> None:
        self._geometry, self._reps, count = geometry, reps, len(reps)
        positions = np.nan_to_num(geometry.positions(), posinf=0, neginf=0).astype(np.float64)
        self._size = float(np.ptp(positions, axis=0).max()) or 1.0
        self._positions = (positions - positions.mean(0)) / self._size

        others = [e for e in geometry.elements if e.UsageIndex or e.Usage not in _POSITIONS]
        columns = [np.nan_to_num(geometry.read(element), posinf=0, neginf=0) for element in others]
        values = np.hstack([np.zeros((count, 1)), *columns])
        scales = np.r_[0, np.repeat([field_for(weights, (e.Usage, e.UsageIndex)) for e in others], 4)]
        self._looks = first_equal_rows(values)  # Equal for vertices that differ in their position at most
        self._twins = first_equal_rows(np.c_[reps, self._looks])
        counts = (scales > 0) & (np.ptp(values, axis=0) > 0)
        counts[0] = True  # The column of zeros, so that there is one
        self._attributes = values[:, counts] * np.sqrt(scales[counts])
        self._importance = np.zeros(count)
        np.maximum.at(self._importance, reps, importance)

        points = reps[geometry.faces]
        is_proper = (points != np.roll(points, 1, 1)).all(1)
        self._face_numbers = np.flatnonzero(is_proper)
        self._faces, self._points = geometry.faces[is_proper], points[is_proper]
        self._face_ends = np.where(is_proper, NEVER, 1)
        self._vertices = Lineage(np.ones(count, np.int64), np.arange(count))
        self._point_lineage = Lineage(np.full(count, NEVER), np.arange(count))
        # Unused vertices and faces with two corners at one point go first, in a step of their own.
        self._errors = [] if is_proper.all() and len(np.unique(self._faces)) == count else [0.0]
        self._weights = weights

    def _measure(self, surface: _Surface) -> None:
        """Each point gets the planes of its faces, and planes that stand on the borders and seams that it is on."""
        count, corners = len(self._reps), self._positions[self._points]
        normals = face_normals(corners)
        areas = np.linalg.norm(normals, axis=1) / 2
        planes = plane_quadrics(unit(normals), corners[:, 0], areas * self._weights.Position)
        quadrics = corner_sums(self._points, planes, count)
        edges, looks = surface.edges, self._looks[self._faces.ravel()]
        subsets = self._geometry.subsets[self._face_numbers][edges.leaving // 3]
        is_seam = np.diff([looks[edges.leaving], looks[edges.staying], subsets])[..., 0].any(0)
        if len((outline := edges.only(surface.is_border | is_seam)).leaving):
            a, b = surface.ends(outline)
            along = self._positions[b] - self._positions[a]
            stiffness = (along**2).sum(1) * self._weights.Boundary * _BORDER_STIFFNESS / 2
            for side in (outline.leaving // 3).T:
                walls = plane_quadrics(unit(np.cross(along, normals[side])), self._positions[a], stiffness)
                quadrics += sums_by(a, walls, count) + sums_by(b, walls, count)
        self._quadrics = quadrics * self._importance[:, None, None]
        values, owners = self._attributes[self._faces], self._twins[self._faces]
        self._attribute_errors = AttributeErrors(corners, values, owners, self._importance[self._reps])

    def _candidates(self, surface: _Surface) -> _Collapses:
        """Both directions of each edge, but for those that would tear a seam, pinch the surface or end a piece."""
        edges = surface.edges
        both = _Collapses(np.r_[edges.leaving, edges.staying], np.r_[edges.staying, edges.leaving])
        (p, q), opposite, looks = surface.ends(both), surface.at[both.opposite], self._looks[self._faces.ravel()]
        tears = (np.diff(looks[both.leaving]) == 0) & (np.diff(looks[both.staying]) != 0)
        pinches = surface.on_border[p] & surface.on_border[q] & ~np.tile(surface.is_border, 2)
        flattens = (surface.valences[opposite] <= np.where(surface.on_border[opposite], 1, 3)).any(1)
        is_held = surface.is_stuck[p] | (surface.valences[p] > _MOST_FACES_MOVED)
        return both.only(~(tears[:, 0] | pinches | flattens | is_held))

    def _costs(self, surface: _Surface, collapses: _Collapses) -> Reals:
        """An attribute's error counts times the edge's length, which makes it a distance like the others."""
        (p, q), vertices = surface.ends(collapses), self._faces.ravel()
        target = homogeneous(self._positions[q])
        distances = evaluate(self._quadrics[p] + self._quadrics[q], target)
        lengths = ((self._positions[p] - self._positions[q]) ** 2).sum(1)
        owners, heirs = self._twins[vertices[collapses.leaving]], vertices[collapses.staying]
        attributes = self._attribute_errors.at(owners[:, 0], target, self._attributes[heirs[:, 0]])
        seam = owners[:, 0] != owners[:, 1]
        attributes[seam] += self._attribute_errors.at(owners[seam, 1], target[seam], self._attributes[heirs[seam, 1]])
        return np.asarray(np.maximum(distances, 0) + lengths * (attributes + _EVENNESS * lengths))

    def _are_safe(self, surface: _Surface, collapses: _Collapses) -> NDArray[np.bool_]:
        """No face may turn over or lose its area, and no two edges may become one unless their face goes."""
        p, q = surface.ends(collapses)
        corners, places = surface.corners_of(p)
        ahead, behind, target = surface.ahead[corners], surface.behind[corners], q[places]
        before, after = (face_normals(self._positions[np.c_[apex, ahead, behind]]) for apex in (p[places], target))
        old_area, new_area = np.linalg.norm(before, axis=1), np.linalg.norm(after, axis=1)
        is_bad = ((before * after).sum(1) < _LEAST_COSINE * old_area * new_area) | (new_area < 1e-3 * old_area)
        is_bad &= (ahead != target) & (behind != target)
        opposite = surface.at[collapses.opposite][places]
        for neighbour in (ahead, behind):
            is_bad |= surface.are_joined(neighbour, target) & (neighbour[:, None] != opposite).all(1)
        return np.asarray(np.bincount(places, is_bad, len(p)) == 0)

    def _choose(self, surface: _Surface) -> tuple[_Collapses, Reals]:
        candidates = self._candidates(surface)
        costs = self._costs(surface, candidates)
        wanted, safe = max((len(costs) - _FEW_EDGES) // 8, 1), np.empty(0, np.int64)
        for batch in np.array_split(np.argsort(costs, kind="stable"), 6 if len(costs) > 1000 else 1):
            if len(safe) < wanted:
                safe = np.r_[safe, batch[self._are_safe(surface, candidates.only(batch))]][:wanted]
        # What costs far more than the rest waits, because cheaper collapses may only be in each other's way for now.
        safe = safe[costs[safe] <= 2 * costs[safe[: (len(safe) + 1) // 2]].max(initial=0)]
        p, q = surface.ends(candidates.only(safe))
        corners, _places = surface.corners_of(p)
        rings, ring_ends = (
            np.c_[surface.ahead[corners], surface.behind[corners]].ravel(),
            2 * surface.valences[p].cumsum(),
        )
        chosen, touched, ring_start = [], set[int](), 0
        for index, leaving, staying, ring_end in zip(*(x.tolist() for x in (safe, p, q, ring_ends)), strict=True):
            if leaving not in touched and staying not in touched:
                chosen.append(index)
                touched.update(rings[ring_start:ring_end].tolist(), (leaving,))
            ring_start = ring_end
        return candidates.only(chosen), costs[chosen]

    def _collapse(self, surface: _Surface, collapses: _Collapses, costs: Reals) -> None:
        (p, q), vertices, points = surface.ends(collapses), self._faces.flatten(), surface.at.copy()
        levels = len(self._errors) + 1 + np.arange(len(p))
        self._errors += (costs * self._size**4).tolist()
        self._point_lineage.ends[p], self._point_lineage.heirs[p] = levels, q
        self._quadrics[q] += self._quadrics[p]
        owners, successors = self._twins[vertices[collapses.leaving]], self._twins[vertices[collapses.staying]]
        is_new = np.c_[np.ones(len(p), bool), owners[:, 0] != owners[:, 1]]
        self._attribute_errors.hand_on(owners[is_new], successors[is_new])

        corners, places = surface.corners_of(p)
        points[corners] = q[places]
        # A vertex becomes the one at the other end of the edge on its own side of a seam. Any other only moves.
        sides = self._looks[vertices[corners], None] == self._looks[vertices[collapses.leaving[places]]]
        heirs = vertices[collapses.staying[places, sides.argmax(1)]][has_heir := sides.any(1)]
        leavers = vertices[corners[has_heir]]
        self._vertices.heirs[leavers] = heirs
        np.maximum.at(self._vertices.ends, leavers, levels[places[has_heir]])

        gone = collapses.leaving // 3
        self._face_ends[self._face_numbers[gone]] = levels[:, None]
        np.maximum.at(self._vertices.ends, self._faces[gone].ravel(), np.repeat(levels, 6))
        vertices[corners[has_heir]] = heirs
        kept = self._face_ends[self._face_numbers] == NEVER
        self._faces, self._points = vertices.reshape(-1, 3)[kept], points.reshape(-1, 3)[kept]
        self._face_numbers = self._face_numbers[kept]

    def run(self, is_enough: Callable[[Indices], bool]) -> History:
        if not len(self._faces):
            raise failure(D3DXERR_INVALIDMESH, "every face of the mesh has two corners at one point")
        self._measure(_Surface(self._points.ravel(), len(self._reps)))
        while not is_enough(self._faces):
            surface = _Surface(self._points.ravel(), len(self._reps))
            collapses, costs = self._choose(surface)
            if not len(costs):
                break
            self._collapse(surface, collapses, costs)
        self._vertices.ends[self._faces] = NEVER
        positions, errors = self._geometry.positions(), np.array(self._errors, np.float32)
        return History(
            self._geometry, self._face_ends, self._vertices, self._point_lineage, self._reps, positions, errors
        )


def decimate(
    geometry: Geometry,
    reps: Indices,
    weights: D3DXATTRIBUTEWEIGHTS,
    vertex_weights: Reals,
    is_enough: Callable[[Indices], bool],
) -> History:
    """Collapses until ``is_enough`` says so of the faces that are left, or nothing more can go."""
    with np.errstate(all="ignore"):
        return _Decimator(geometry, reps, weights, vertex_weights).run(is_enough)
