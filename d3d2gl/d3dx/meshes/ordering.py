"""Reorders faces and vertices as the ``D3DXMESHOPT`` flags ask."""

from collections import defaultdict

import numpy as np

from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, runs

_REORDERING_FLAGS = D3DXMESHOPT_VERTEXCACHE | D3DXMESHOPT_STRIPREORDER
SORTING_FLAGS = D3DXMESHOPT_ATTRSORT | _REORDERING_FLAGS

_CACHE_SIZE, OLDEST_CACHE_SIZE = 16, 12


def cache_order(faces: Indices, cache_size: int = _CACHE_SIZE) -> list[int]:
    """Tipsify (Sander, Nehab and Barczak, 2007): draws the fan around a vertex, then moves to one still cached."""
    corners, waiting = faces.tolist(), defaultdict[int, dict[int, None]](dict)
    for face, vertices in enumerate(corners):
        for vertex in vertices:
            waiting[vertex][face] = None
    order: list[int] = []
    cached_at, clock = dict.fromkeys(waiting, -cache_size - 1), 0
    trail = list(reversed(waiting))

    def urgency(vertex: int) -> int:
        """The oldest goes first, unless drawing its fan would push it out of the cache."""
        age = clock - cached_at[vertex]
        return age if age + 2 * len(waiting[vertex]) <= cache_size else 0

    while trail:
        fan = list(waiting[trail.pop()])
        touched = [vertex for face in fan for vertex in corners[face]]
        for index, vertex in enumerate(touched):
            waiting[vertex].pop(fan[index // 3], None)
            if clock - cached_at[vertex] > cache_size:
                cached_at[vertex], clock = clock, clock + 1
        order += fan
        if alive := [vertex for vertex in touched if waiting[vertex]]:
            trail += [*alive, max(alive, key=urgency)]
    return order


def _strip_order(faces: list[int], neighbours: list[list[int]]) -> list[int]:
    """Walks from face to neighbour, into the one with the fewest ways on, so that few are left stranded."""
    order, left = [], set(faces)
    for start in faces:
        choices = left.intersection([start])  # With a set, Python may walk through all of what was once left.
        while choices:
            face = min(choices, key=lambda choice: (len(left.intersection(neighbours[choice])), choice))
            order.append(face)
            left.remove(face)
            choices = left.intersection(neighbours[face])
    return order


def face_order(geometry: Geometry, flags: int, adjacency: Indices) -> Indices:
    if not flags & SORTING_FLAGS:
        return np.arange(len(geometry.faces))
    order = np.argsort(geometry.subsets, kind="stable")
    neighbours = adjacency.tolist() if flags & D3DXMESHOPT_STRIPREORDER else []
    cache_size = OLDEST_CACHE_SIZE if flags & D3DXMESHOPT_DEVICEINDEPENDENT else _CACHE_SIZE
    for _subset, start, count in runs(geometry.subsets[order]):
        members = order[start : start + count]
        if flags & D3DXMESHOPT_VERTEXCACHE:
            members[:] = members[cache_order(geometry.faces[members], cache_size)]
        elif flags & D3DXMESHOPT_STRIPREORDER:
            members[:] = _strip_order(members.tolist(), neighbours)
    return order


def _vertex_order(faces: Indices, subsets: Indices, count: int, flags: int) -> tuple[Indices, Indices]:
    """Which vertex each new one was, and the faces in the new numbers. Unused vertices go.

    Sorting alone keeps the order of the vertices within each subset.
    """
    if flags & D3DXMESHOPT_IGNOREVERTS or not flags & (SORTING_FLAGS | D3DXMESHOPT_COMPACT):
        return np.arange(count), faces
    split = flags & SORTING_FLAGS and not flags & D3DXMESHOPT_DONOTSPLIT
    keys = faces + subsets[:, None] * count if split else faces
    used, first_use, corners = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    order = np.argsort(first_use) if flags & _REORDERING_FLAGS else np.arange(len(used))
    return used[order] % count, np.argsort(order)[corners].reshape(-1, 3)


def optimized(geometry: Geometry, flags: int, adjacency: Indices) -> tuple[Geometry, Indices, Indices]:
    """The new geometry, which face each of its faces was, and which vertex each of its vertices was."""
    old_faces = face_order(geometry, flags, adjacency)
    subsets = geometry.subsets[old_faces]
    old_vertices, faces = _vertex_order(geometry.faces[old_faces], subsets, len(geometry.vertices), flags)
    return Geometry(geometry.elements, geometry.vertices[old_vertices], faces, subsets), old_faces, old_vertices
