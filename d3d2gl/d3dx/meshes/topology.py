"""Which vertices are one point, and which faces are neighbours.

A vertex's point representative is the first vertex at the same point. Adjacency has a row for each face, with the
neighbour across each of its edges, or ``UNUSED32``.
"""

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.meshes.definitions import UNUSED32

Indices = NDArray[np.int64]

# Across no axis or diagonal of a grid, so that few vertices of a regular mesh lie level along it. It sums to 1.
_SWEEP = np.array([0.5469157, 0.3083113, 0.1447730])


def first_equal_rows(rows: NDArray[Any]) -> Indices:
    """For each row, the index of the first that equals it."""
    rows = np.ascontiguousarray(rows + 0)  # Adding turns -0.0 into 0.0, whose bytes differ.
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    _unique, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first[inverse]


def _crowded(points: NDArray[Any], epsilon: float) -> Indices:
    """Rules out at once the points that are far from all others along one direction."""
    heights = points @ _SWEEP
    order = np.argsort(heights)
    close = np.diff(heights[order]) <= epsilon * 1.001
    return np.union1d(order[1:][close], order[:-1][close])


def first_nearby(
    groups: Indices, points: NDArray[Any], reaches: NDArray[Any], is_near: Callable[[Any, Any], bool]
) -> Indices:
    """For each point, the first of its group that ``is_near`` it and stands for itself, or else the point itself.

    Points that are near differ by at most ``reaches`` along each axis.
    """
    with np.errstate(all="ignore"):
        # With cells twice as wide as the reach, a point's matches lie in its own cell and the nearer ones beside it.
        scaled = np.nan_to_num(points / np.maximum(2 * reaches, 1e-100))
    telling = np.argsort([-len(np.unique(np.floor(axis))) for axis in scaled.T])[:3]
    homes, lows = (np.floor(scaled[:, telling] - shift).tolist() for shift in (0, 0.5))
    cells: dict[tuple[float, ...], list[int]] = {}
    rows, firsts = points.tolist(), []
    for index, (group, home, low) in enumerate(zip(groups.tolist(), homes, lows, strict=True)):
        around = itertools.product([group], *((x, x + 1) for x in low))
        nearby = (other for cell in around for other in cells.get(cell, ()) if is_near(rows[other], rows[index]))
        firsts.append(min(nearby, default=index))
        if firsts[-1] == index:
            cells.setdefault((group, *home), []).append(index)
    return np.array(firsts, np.int64)


def coincident(positions: NDArray[Any], epsilon: float) -> Indices:
    """Point representatives for vertices that are equal or nearer than ``epsilon``. A negative one joins none."""
    if epsilon < 0:
        return np.arange(len(positions))
    reps = first_equal_rows(positions)
    if not epsilon > 0:
        return reps
    distinct = np.flatnonzero((reps == np.arange(len(reps))) & np.isfinite(positions).all(1))
    crowded = distinct[_crowded(positions[distinct], epsilon)]
    points, merged = positions[crowded].astype(np.float64), np.arange(len(reps))
    firsts = first_nearby(0 * crowded, points, np.full(3, epsilon), lambda a, b: math.dist(a, b) < epsilon)
    merged[crowded] = crowded[firsts]
    return merged[reps]


def adjacency_from_point_reps(faces: Indices, reps: Indices) -> Indices:
    """Neighbours run along an edge in opposite ways. Where more than two faces meet, they pair off in order."""
    starts = reps[faces]
    ends = np.roll(starts, -1, 1)
    edges = np.flatnonzero(np.repeat((starts != ends).all(1), 3))  # A degenerate face has no neighbours.
    forward, backward = ((a * len(reps) + b).ravel()[edges] for a, b in ((starts, ends), (ends, starts)))
    order = np.argsort(forward, kind="stable")
    edges, forward, backward = edges[order], forward[order], backward[order]
    rank = np.arange(len(edges)) - np.searchsorted(forward, forward)
    partner = np.searchsorted(forward, backward) + rank
    paired = partner < np.searchsorted(forward, backward, "right")
    adjacency = np.full(faces.size, UNUSED32, np.int64)
    adjacency[edges[paired]] = edges[partner[paired]] // 3
    return adjacency.reshape(-1, 3)


def least_connected(count: int, a: Indices, b: Indices) -> Indices:
    """For each of ``count`` things, the least that the links from ``a`` to ``b`` connect it to."""
    labels = np.arange(count)
    while (labels[a] != labels[b]).any():
        np.minimum.at(labels, np.maximum(labels[a], labels[b]), np.minimum(labels[a], labels[b]))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def next_corners(corners: Indices, step: int = 1) -> Indices:
    """Corners are numbered three to a face. An edge has the number of the corner that it starts at."""
    return corners - corners % 3 + (corners + step) % 3


def facing_edges(faces: Indices, adjacency: Indices, positions: NDArray[Any]) -> tuple[Indices, Indices]:
    """The edges across which two faces name each other, and for each the neighbour's edge that runs against it."""
    face, edge = np.nonzero(adjacency != UNUSED32)
    neighbour = adjacency[face, edge]
    # Two faces can share several edges. Of the neighbour's edges that point back, the nearest is the same one.
    with np.errstate(all="ignore"):
        gaps = np.abs(positions[faces[neighbour]] - positions[faces[face, (edge + 1) % 3]][:, None]).sum(2)
    points_back = adjacency[neighbour] == face[:, None]
    back, mutual = np.where(points_back, np.nan_to_num(gaps), np.inf).argmin(1), points_back.any(1)
    return (3 * face + edge)[mutual], (3 * neighbour + back)[mutual]


def touching_corners(faces: Indices, adjacency: Indices, positions: NDArray[Any]) -> tuple[Indices, Indices]:
    """The pairs of corners that meet at the ends of shared edges."""
    own, theirs = facing_edges(faces, adjacency, positions)
    return np.r_[own, next_corners(own)], np.r_[next_corners(theirs), theirs]


def point_reps_from_adjacency(faces: Indices, adjacency: Indices, positions: NDArray[Any]) -> Indices:
    own, theirs = touching_corners(faces, adjacency, positions)
    return least_connected(len(positions), faces.ravel()[own], faces.ravel()[theirs])


def split_vertices(faces: Indices, groups: Indices, count: int) -> tuple[Indices, Indices]:
    """Gives each group of a vertex's corners a vertex of its own. The first group keeps it, and copies go at the end.

    Returns which vertex each new one was, and the faces in the new numbers.
    """
    corners = faces.ravel()
    leaders = first_equal_rows(np.c_[corners, groups.ravel()])
    moves = leaders != first_equal_rows(corners[:, None])
    copied, numbers = np.unique(leaders[moves], return_inverse=True)
    renumbered = corners.copy()
    renumbered[moves] = count + numbers
    return np.r_[np.arange(count), corners[copied]], renumbered.reshape(-1, 3)


def reordered_adjacency(adjacency: Indices, old_faces: Indices) -> Indices:
    """``old_faces`` tells which face each new one was. A face that it leaves out is no longer a neighbour."""
    moved, order = adjacency[old_faces], np.argsort(old_faces)
    places = order[np.searchsorted(old_faces, moved, sorter=order) % len(order)]
    return np.where(old_faces[places] == moved, places, UNUSED32)
