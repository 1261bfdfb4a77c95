"""Makes geometry of a file's meshes: of one as it is, or of all, collapsed as ``D3DXLoadMeshFromX`` does."""

import copy
import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import laid_out
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL, UNUSED32
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, smooth_normals, unit
from d3d2gl.d3dx.meshes.topology import adjacency_from_point_reps, reordered_adjacency
from d3d2gl.d3dx.meshes.vertices import DIFFUSE, NORMAL, POSITION, TYPE_SIZES, Channel, Semantic, widen
from d3d2gl.d3dx.meshes.xfile.materials import read_effect, read_material
from d3d2gl.d3dx.meshes.xfile.parts import Part, read_part
from d3d2gl.d3dx.results import D3DXERR_LOADEDMESHASNODATA, D3DXFERR_BADFILE
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.fields import Fields
from d3d2gl.d3dx.xfile.tree import MAX_DEPTH, Node

# References let a small file stand for a huge one, so these count everything as often as it is used.
MAX_PLACED_OBJECTS = 100_000
MAX_MESH_BYTES = 512 << 20

Matrix = NDArray[np.float64]
_IDENTITY = np.identity(4)


class Model(NamedTuple):
    """A mesh that no device holds yet. Its faces are sorted by material."""

    geometry: Geometry
    adjacency: Indices
    materials: list[D3DXMATERIAL]
    effects: list[D3DXEFFECTINSTANCE]


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise BadFile(f"with its references followed, it is past the limit of {limit:,} {what}", D3DXFERR_BADFILE)


def frame_contents(frame: Node) -> tuple[Matrix, list[tuple[Node, Matrix]]]:
    """Its last matrix, and each of its frames and meshes with the product of the matrices that stand before that."""
    if frame.kind == "frame" and any(map(len, frame.data)):  # Going on would lose or misplace a mesh.
        raise BadFile(f"{frame} holds data outside any object; a name in it may have a comma, a # or a brace")
    for node in frame.find("patchmesh") + frame.find("patchmesh9"):
        raise BadFile(f"it holds {node}, and there are no patch meshes here; export it as triangles", E_NOTIMPL)
    matrix, product, children = _IDENTITY, _IDENTITY, []
    for child in frame.children:
        if child.kind in ("frame", "mesh"):
            children.append((child, product))
        elif child.kind == "frametransformmatrix" and frame.kind == "frame":
            fields = Fields(child)
            matrix = fields.rows(4, 4, "matrix rows")
            fields.finish()
            with np.errstate(all="ignore"):
                product = matrix if product is _IDENTITY else matrix @ product
    return matrix, children


class Placed(NamedTuple):
    node: Node
    parent: int  # Its frame's place in the list, or -1
    local: Matrix  # A frame's own, in a hierarchy
    inherited: Matrix  # What its frame does to it when meshes are collapsed


def placed_objects(root: Node) -> list[Placed]:
    """Each use of a frame or mesh, in the file's order. A top-level one that frames refer to appears only in them."""
    contents = functools.cache(frame_contents)
    pending = [(node, -1, 1, _IDENTITY) for node, _ in reversed(contents(root)[1]) if not node.referenced]
    placed: list[Placed] = []
    while pending:
        node, parent, depth, inherited = pending.pop()
        local, children = contents(node) if node.kind == "frame" else (_IDENTITY, [])
        check_limit(depth - (node.kind == "mesh"), MAX_DEPTH, "nested frames")
        pending += [(child, len(placed), depth + 1, matrix) for child, matrix in reversed(children)]
        placed.append(Placed(node, parent, local, inherited))
        check_limit(len(placed) + len(pending), MAX_PLACED_OBJECTS, "frames and meshes")
    return placed


def _placed_meshes(root: Node) -> Iterator[tuple[Node, Matrix]]:
    worlds: list[Matrix] = []
    for node, parent, _local, inherited in placed_objects(root):
        worlds.append(inherited @ worlds[parent] if parent >= 0 else inherited)
        if node.kind == "mesh":
            yield node, worlds[-1]


def _moved(values: NDArray[np.float32], usage: int, world: Matrix) -> NDArray[np.float32]:
    linear = world[:3, :3]
    if usage == D3DDECLUSAGE_POSITION:
        moved = values[:, :3] @ linear + world[3, :3]
    elif usage in (D3DDECLUSAGE_NORMAL, D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL):
        moved = unit(values[:, :3] @ linear)  # D3DX does not use the inverse transpose, even for normals.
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
        check_limit(len(materials), MAX_PLACED_OBJECTS, "materials")
    return materials, starts


def _merge(placed: list[tuple[Part, Matrix]], subset_starts: list[int]) -> tuple[Geometry, Indices]:
    """The geometry and its adjacency."""
    types: dict[Semantic, int] = {}
    for part, _world in placed:
        for semantic, (kind, _values) in part.channels.items():
            types[semantic] = max(types.get(semantic, kind), kind, key=TYPE_SIZES.__getitem__)
    if len(types) > MAXD3DDECLLENGTH or any(index > 15 for _usage, index in types):
        raise BadFile("its vertices have more elements than a declaration can hold")
    vertex_starts = np.cumsum([0, *(len(part.channels[POSITION].values) for part, _world in placed)])
    face_count = sum(len(part.faces) for part, _world in placed)
    stride = sum(TYPE_SIZES[kind] for kind in types.values())
    check_limit(vertex_starts[-1] * stride + face_count * 16, MAX_MESH_BYTES, "bytes of mesh")
    channels = {
        semantic: Channel(kind, np.concatenate([_channel_values(part, semantic, world) for part, world in placed]))
        for semantic, kind in types.items()
    }
    faces = np.concatenate([part.faces + vertex_starts[i] for i, (part, _world) in enumerate(placed)])
    subsets = np.concatenate([part.subsets + subset_starts[i] for i, (part, _world) in enumerate(placed)])
    order = np.argsort(subsets, kind="stable")
    geometry = Geometry.from_channels(channels, faces[order], subsets[order])
    declared = list(dict.fromkeys(semantic for part, _world in placed for semantic in part.declared))
    return _with_last(geometry, declared), reordered_adjacency(_adjacency([part for part, _world in placed]), order)


def _adjacency(parts: list[Part]) -> Indices:
    """It does not cross from one part to another."""
    pieces, start = [], 0
    for part in parts:
        own = adjacency_from_point_reps(part.faces, part.point_reps) if part.adjacency is None else part.adjacency
        pieces.append(np.where(own == UNUSED32, UNUSED32, own + start))
        start += len(own)
    return np.concatenate(pieces)


def _with_last(geometry: Geometry, semantics: list[Semantic]) -> Geometry:
    """With these elements at the end of the vertex, in this order."""
    types = {(element.Usage, element.UsageIndex): element.Type for element in geometry.elements}
    order = [semantic for semantic in types if semantic not in semantics] + semantics
    return geometry if order == list(types) else geometry.converted(laid_out({key: types[key] for key in order}))


def _model(placed: list[tuple[Part, Matrix]]) -> Model:
    if not placed:
        raise BadFile("it holds no mesh with triangles", D3DXERR_LOADEDMESHASNODATA)
    nodes, subset_starts = _number_materials([part for part, _world in placed])
    geometry, adjacency = _merge(placed, subset_starts)
    materials = {node: read_material(node) for node in dict.fromkeys(nodes)}
    effects = {node: read_effect(node, material) for node, material in materials.items()}
    return Model(geometry, adjacency, [copy.deepcopy(materials[n]) for n in nodes], [effects[n] for n in nodes])


def collapsed(root: Node) -> Model:
    with np.errstate(all="ignore"):  # A file may hold infinities and NaNs.
        meshes, part_of = list(_placed_meshes(root)), functools.cache(read_part)
        return _model([(part_of(node), world) for node, world in meshes if len(part_of(node).faces)])


def single(mesh: Node) -> tuple[Model, Part]:
    """One mesh where it lies. Unlike ``collapsed``, this makes up no material."""
    with np.errstate(all="ignore"):
        part = read_part(mesh)
        model = _model([(part, _IDENTITY)] if len(part.faces) else [])
    return model if part.materials else model._replace(materials=[], effects=[]), part
