"""Collapses a file's frames and meshes into one piece of geometry, as ``D3DXLoadMeshFromX`` does."""

import copy
import functools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.geometry import Geometry, smooth_normals, unit
from d3d2gl.d3dx.meshes.vertices import DIFFUSE, NORMAL, POSITION, TYPE_SIZES, Channel, Semantic, widen
from d3d2gl.d3dx.meshes.xfile.container import parse
from d3d2gl.d3dx.meshes.xfile.fields import Fields
from d3d2gl.d3dx.meshes.xfile.materials import read_effect, read_material
from d3d2gl.d3dx.meshes.xfile.parts import Part, read_part
from d3d2gl.d3dx.meshes.xfile.tree import MAX_DEPTH, BadFile, Node
from d3d2gl.d3dx.results import D3DXERR_LOADEDMESHASNODATA, D3DXFERR_BADFILE

# References let a small file stand for a huge one, so these count everything as often as it is used.
MAX_PLACED_OBJECTS = 100_000
MAX_MESH_BYTES = 512 << 20

Matrix = NDArray[np.float64]
_IDENTITY = np.identity(4)


def _check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise BadFile(f"with its references followed, it is past the limit of {limit:,} {what}", D3DXFERR_BADFILE)


def _frame_contents(frame: Node) -> tuple[Matrix, list[Node]]:
    if frame.kind == "frame" and any(map(len, frame.data)):  # Going on would lose or misplace a mesh.
        raise BadFile(f"{frame} holds data outside any object; a name in it may have a comma, a # or a brace")
    matrix = _IDENTITY
    for node in frame.find("frametransformmatrix")[-1:]:
        fields = Fields(node)
        matrix = fields.rows(4, 4, "matrix rows")
        fields.finish()
    return matrix, [child for child in frame.children if child.kind in ("frame", "mesh")]


def _placed_meshes(root: Node) -> Iterator[tuple[Node, Matrix]]:
    """Each use of a mesh, in the file's order. A top-level object that frames refer to appears only in them."""
    contents = functools.cache(_frame_contents)
    pending = [(node, _IDENTITY, 1) for node in reversed(contents(root)[1]) if not node.referenced]
    placed = 0
    while pending:
        node, world, depth = pending.pop()
        if node.kind == "mesh":
            yield node, world
            continue
        local, children = contents(node)
        placed += len(children)
        _check_limit(depth, MAX_DEPTH, "nested frames")
        _check_limit(placed, MAX_PLACED_OBJECTS, "frames and meshes")
        world = local @ world
        pending += [(child, world, depth + 1) for child in reversed(children)]


def _moved(values: NDArray[np.float32], usage: int, world: Matrix) -> NDArray[np.float32]:
    linear = world[:3, :3]
    if usage == D3DDECLUSAGE_POSITION:
        moved = values[:, :3] @ linear + world[3, :3]
    elif usage in (D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL):
        moved = unit(values[:, :3] @ linear)
    elif usage == D3DDECLUSAGE_NORMAL:
        # The cofactors are the inverse transpose but for a factor, and exist for a frame that flattens.
        cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
        moved = unit(values[:, :3] @ (-cofactors if cofactors[0] @ linear[0] < 0 else cofactors))
    else:
        return values
    return np.column_stack([moved, values[:, 3]]).astype(np.float32)


def _channel_values(part: Part, semantic: Semantic, world: Matrix) -> NDArray[np.float32]:
    """What only other meshes of the file have is made up, so that this one is not drawn black."""
    positions = part.channels[POSITION].values
    if semantic in part.channels:
        values = part.channels[semantic].values
    elif semantic == NORMAL:
        values = widen(smooth_normals(positions[:, :3], part.faces, np.arange(len(positions))))
    else:
        values = np.full_like(positions, semantic == DIFFUSE)
    return values if np.array_equal(world, _IDENTITY) else _moved(values, semantic[0], world)


def _number_materials(parts: list[Part]) -> tuple[list[Node | None], list[int]]:
    """All the materials, and where each part's start. Parts that have none share one, which is ``None``."""
    materials: list[Node | None] = []
    starts, default = [], None
    for part in parts:
        if not part.materials and default is None:
            default = len(materials)
            materials.append(None)
        starts.append(len(materials) if part.materials else default or 0)
        materials += part.materials
        _check_limit(len(materials), MAX_PLACED_OBJECTS, "materials")
    return materials, starts


def _merge(placed: list[tuple[Part, Matrix]], subset_starts: list[int]) -> Geometry:
    types: dict[Semantic, int] = {}
    for part, _world in placed:
        for semantic, (kind, _values) in part.channels.items():
            types[semantic] = max(types.get(semantic, kind), kind, key=TYPE_SIZES.__getitem__)
    if len(types) > MAXD3DDECLLENGTH or any(index > 15 for _usage, index in types):
        raise BadFile("its vertices have more elements than a declaration can hold")
    vertex_starts = np.cumsum([0, *(len(part.channels[POSITION].values) for part, _world in placed)])
    face_count = sum(len(part.faces) for part, _world in placed)
    stride = sum(TYPE_SIZES[kind] for kind in types.values())
    _check_limit(vertex_starts[-1] * stride + face_count * 16, MAX_MESH_BYTES, "bytes of mesh")
    channels = {
        semantic: Channel(kind, np.concatenate([_channel_values(part, semantic, world) for part, world in placed]))
        for semantic, kind in types.items()
    }
    faces = np.concatenate([part.faces + vertex_starts[i] for i, (part, _world) in enumerate(placed)])
    subsets = np.concatenate([part.subsets + subset_starts[i] for i, (part, _world) in enumerate(placed)])
    order = np.argsort(subsets, kind="stable")
    return Geometry.from_channels(channels, faces[order], subsets[order])


def load_scene(data: bytes) -> tuple[Geometry, list[D3DXMATERIAL], list[D3DXEFFECTINSTANCE]]:
    """The faces are sorted by material."""
    with np.errstate(all="ignore"):  # A file may hold infinities and NaNs.
        meshes, part_of = list(_placed_meshes(parse(data))), functools.cache(read_part)
        placed = [(part_of(node), world) for node, world in meshes if len(part_of(node).faces)]
        if not placed:
            raise BadFile("it holds no mesh with triangles", D3DXERR_LOADEDMESHASNODATA)
        nodes, subset_starts = _number_materials([part for part, _world in placed])
        geometry = _merge(placed, subset_starts)
        materials = {node: read_material(node) for node in dict.fromkeys(nodes)}
        effects = {node: read_effect(node, material) for node, material in materials.items()}
    return geometry, [copy.deepcopy(materials[node]) for node in nodes], [effects[node] for node in nodes]
