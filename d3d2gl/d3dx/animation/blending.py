"""Prepares a mesh for the device to blend: weights in its vertices, and its faces grouped by the bones they need."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.animation.definitions import D3DXBONECOMBINATION
from d3d2gl.d3dx.animation.frames import IDENTITY
from d3d2gl.d3dx.animation.influences import Bone, Influences
from d3d2gl.d3dx.meshes.declarations import laid_out
from d3d2gl.d3dx.meshes.definitions import UNUSED32
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices
from d3d2gl.d3dx.meshes.topology import first_equal_rows
from d3d2gl.d3dx.meshes.vertices import POSITION
from d3d2gl.d3dx.results import D3DXERR_TOOMANYINFLUENCES

Weights = NDArray[np.float32]

#: The matrices that the device blends for one vertex, and those that a byte can choose from.
MAX_BLENDED, MAX_PALETTE = 4, 256

_WEIGHTS, _INDICES = (D3DDECLUSAGE_BLENDWEIGHT, 0), (D3DDECLUSAGE_BLENDINDICES, 0)
#: A face is offered to this many of the latest palettes of each of its bones, which keeps the search linear.
_OFFERS = 32


class Blended(NamedTuple):
    geometry: Geometry  # Its subsets are the combinations.
    old_faces: Indices
    old_vertices: Indices
    influences: int
    combinations: list[D3DXBONECOMBINATION]


def _face_bones(bones: Indices, faces: Indices) -> Indices:
    """Each face's bones, once each and in order, after as many -1 as fill the row."""
    listed = np.sort(bones[faces].reshape(len(faces), 3 * MAX_BLENDED), 1)
    listed[:, 1:][listed[:, 1:] == listed[:, :-1]] = -1
    return np.sort(listed, 1)


def _fit_faces(geometry: Geometry, bones: Indices, weights: Weights) -> tuple[Indices, Weights]:
    """Drops the weakest bones of faces that have too many. Copies of a vertex lose the same, so no crack opens."""
    twins = first_equal_rows(np.column_stack([geometry.positions(), bones, weights]))
    faces = twins[geometry.faces]
    while len(faces := faces[(_face_bones(bones, faces) >= 0).sum(1) > MAX_BLENDED]):
        listed, strengths = bones[faces].reshape(len(faces), -1), weights[faces].reshape(len(faces), -1)
        strengths[:, ::MAX_BLENDED] = np.inf  # Each vertex keeps its strongest.
        greatest = np.where(listed[:, :, None] == listed[:, None], strengths[:, None], 0).max(2)
        weakest = np.take_along_axis(listed, np.where(listed < 0, np.inf, greatest).argmin(1)[:, None], 1)
        face, place = np.nonzero(listed == weakest)
        dropped = faces[face, place // MAX_BLENDED], place % MAX_BLENDED
        bones[dropped], weights[dropped] = -1, 0
    return bones[twins], weights[twins]


def _palettes(needs: list[frozenset[int]], size: int) -> tuple[list[set[int]], list[int]]:
    """Packs sets of bones into few palettes, and tells each set's. The largest go first, to where they add least."""
    palettes: list[set[int]] = []
    holders: dict[int, list[int]] = defaultdict(list)
    homes = [0] * len(needs)
    for index in sorted(range(len(needs)), key=lambda index: -len(needs[index])):
        need = needs[index]
        offers = {*range(len(palettes))[-_OFFERS:], *(home for bone in need for home in holders[bone][-_OFFERS:])}
        fits = [(added, home) for home in offers if (added := len(need - palettes[home])) + len(palettes[home]) <= size]
        homes[index] = home = min(fits)[1] if fits else len(palettes)
        if not fits:
            palettes.append(set())
        for bone in need - palettes[home]:
            holders[bone].append(home)
        palettes[home] |= need
    return palettes, homes


def _combinations(face_bones: Indices, subsets: Indices, size: int) -> tuple[list[tuple[int, list[int]]], Indices]:
    """Each combination's subset and bones, and each face's combination."""
    kinds, kind_of = np.unique(first_equal_rows(np.column_stack([subsets, face_bones])), return_inverse=True)
    by_subset: dict[int, list[int]] = defaultdict(list)
    for kind, subset in enumerate(subsets[kinds].tolist()):
        by_subset[subset].append(kind)
    combinations: list[tuple[int, list[int]]] = []
    chosen = np.zeros(len(kinds), np.int64)
    for subset, members in sorted(by_subset.items()):
        palettes, homes = _palettes([frozenset(row) - {-1} for row in face_bones[kinds[members]].tolist()], size)
        chosen[members] = np.add(homes, len(combinations))
        combinations += [(subset, sorted(palette) or [0]) for palette in palettes]
    return combinations, chosen[kind_of]


def _with_blend_elements(geometry: Geometry, weights: Weights, indices: Indices | None) -> Geometry:
    """They follow the position, as in a flexible vertex format. The last weight is implied."""
    old = {(element.Usage, element.UsageIndex): element.Type for element in geometry.elements}
    types = {POSITION: old.get(POSITION, D3DDECLTYPE_FLOAT3)}
    if weights.shape[1] > 1:
        types[_WEIGHTS] = D3DDECLTYPE_FLOAT1 + weights.shape[1] - 2
    if indices is not None:
        types[_INDICES] = D3DDECLTYPE_UBYTE4
    types |= {key: kind for key, kind in old.items() if key[0] not in (_WEIGHTS[0], _INDICES[0])}
    result = geometry.converted(laid_out(types))
    for semantic, values in ((_WEIGHTS, weights[:, :-1]), (_INDICES, indices)):
        if values is not None and (element := result.element(semantic)):
            result.write(element, values)
    return result


def blended(geometry: Geometry, influences: Influences, palette_size: int | None) -> Blended:
    """Without a palette, each weight's place in the vertex says which matrix it is for."""
    bones, weights = influences.strongest(MAX_BLENDED)
    if palette_size is None:
        bones, weights = _fit_faces(geometry, bones, weights)
    face_bones = _face_bones(bones, geometry.faces)
    most_on_a_face = max(int((face_bones >= 0).sum(1).max()), 1)
    size = most_on_a_face if palette_size is None else palette_size
    if size < most_on_a_face:
        cause = (
            f"paletteSize is {size}, but one face needs {most_on_a_face} bones; GetMaxFaceInfluences tells the least"
        )
        raise failure(D3DXERR_TOOMANYINFLUENCES, cause)
    palettes, chosen = _combinations(face_bones, geometry.subsets, min(size, MAX_PALETTE))

    # Each combination gets its own copies of the vertices that it uses.
    old_faces, count = np.argsort(chosen, kind="stable"), len(geometry.vertices)
    copies, faces = np.unique((chosen[:, None] * count + geometry.faces)[old_faces].ravel(), return_inverse=True)
    owners, old_vertices = np.divmod(copies, count)
    bones, weights = bones[old_vertices], weights[old_vertices]
    weights[bones[:, 0] < 0, 0] = 1  # The device cannot leave a vertex without a matrix.
    weights /= weights.sum(1, keepdims=True)

    stride = max(int(bones.max()), 0) + 1
    entries = np.array([owner * stride + bone for owner, (_subset, ids) in enumerate(palettes) for bone in ids])
    places = entries.searchsorted(owners[:, None] * stride + bones) - entries.searchsorted(owners * stride)[:, None]
    places[bones < 0] = 0

    result = Geometry(geometry.elements, geometry.vertices[old_vertices], faces.reshape(-1, 3), chosen[old_faces])
    if palette_size is None:
        width, spread = size, np.zeros((len(bones), size), np.float32)
        np.add.at(spread, (np.arange(len(bones))[:, None], places), weights)
        result = _with_blend_elements(result, spread, None)
    else:
        width = max(int((bones >= 0).sum(1).max()), 1)
        result = _with_blend_elements(result, weights[:, :width], places)
    table = [
        D3DXBONECOMBINATION(
            subset, at.FaceStart, at.FaceCount, at.VertexStart, at.VertexCount, ids + [UNUSED32] * (size - len(ids))
        )
        for (subset, ids), at in zip(palettes, result.attribute_table(), strict=True)
    ]
    return Blended(result, old_faces, old_vertices, width, table)


def _blend_data(geometry: Geometry) -> tuple[Weights, Indices]:
    """Each vertex's weights, with the implied one, and the place in the palette that each is for."""
    weights = np.zeros((len(geometry.vertices), 0), np.float32)
    if element := geometry.element(_WEIGHTS):
        weights = geometry.read(element)[:, : min(element.Type + 1, MAX_BLENDED - 1)]
    weights = np.column_stack([weights, 1 - weights.sum(1)])
    places = np.broadcast_to(np.arange(MAX_BLENDED), (len(weights), MAX_BLENDED))
    if element := geometry.element(_INDICES):  # Applications retype these bytes as a colour, for shaders.
        places = geometry.vertices[:, element.Offset : element.Offset + 4].astype(np.int64)
    return weights, places[:, : weights.shape[1]]


def unblended(geometry: Geometry, combinations: list[Any], bone_count: int) -> list[Bone]:
    """The bones whose weights a blended mesh holds."""
    weights, places = _blend_data(geometry)
    owners = np.full(places.shape, UNUSED32)
    for combination in combinations:
        start = arguments.dword(combination.FaceStart, "a combination's FaceStart")
        count = arguments.dword(combination.FaceCount, "a combination's FaceCount")
        given = arguments.number_array(combination.BoneId, "u4", "a combination's BoneId")[:MAX_PALETTE]
        used, ids = np.unique(geometry.faces[start:][:count]), np.full(MAX_PALETTE, UNUSED32)
        ids[: len(given)] = given
        owners[used] = ids[places[used]]
    vertices, slots = np.nonzero((owners != UNUSED32) & (weights > 1e-6))
    owners, weights = owners[vertices, slots], weights[vertices, slots]
    if (last := owners.max(initial=-1)) >= bone_count:
        raise invalid_call(f"the table uses bone {last}, which is past the limit of {bone_count:,} bones")
    order = np.argsort(owners, kind="stable")
    groups = np.split(order, owners[order].searchsorted(np.arange(last) + 1)) if last >= 0 else []
    return [Bone(None, IDENTITY, vertices[group], weights[group]) for group in groups]
