"""``ID3DXMesh`` and the functions that work on one."""

import collections

import numpy as np
import pytest
from d3dx_pictures import drawn
from mesh_arrays import faces_of, make_mesh, subsets_of, triangles_of, vertices_of
from pytest import approx

from d3d2gl import *
from d3d2gl.d3dx import *

NONE = UNUSED32
SQUARE = [(-1, -1, 0), (-1, 1, 0), (1, 1, 0), (1, -1, 0)]
XYZ = D3DVERTEXELEMENT9(0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0)


def layout(*later):
    """A position, then elements of these offsets, types and usages."""
    return [XYZ, *(D3DVERTEXELEMENT9(0, offset, kind, 0, usage, 0) for offset, kind, usage in later), D3DDECL_END()]


def pinwheel(device, options=D3DXMESH_MANAGED):
    """The left, top, right and bottom quarters of the screen, in subsets 7, 2, 7 and 2. Vertex 4 is unused."""
    faces = [(0, 1, 5), (1, 2, 5), (2, 3, 5), (3, 0, 5)]
    return make_mesh(device, [*SQUARE, (9, 9, 9), (0, 0, 0)], faces, [7, 2, 7, 2], options=options)


def drawn_quarters(device, mesh, subset):
    device.SetRenderState(D3DRS_LIGHTING, False)
    pixels = drawn(device, lambda: mesh.DrawSubset(subset))
    places = {"left": (32, 8), "top": (8, 32), "right": (32, 56), "bottom": (56, 32)}
    return [name for name, place in places.items() if pixels[place].any()]


@pytest.mark.parametrize("options", [0, D3DXMESH_MANAGED, D3DXMESH_SYSTEMMEM, D3DXMESH_DYNAMIC | D3DXMESH_WRITEONLY])
def test_a_subset_draws_its_faces_whether_sorted_or_not(device, options):
    mesh = pinwheel(device, options)
    for _sorted in range(2):
        assert [drawn_quarters(device, mesh, subset) for subset in (7, 2, 0)] == [
            ["left", "right"],
            ["top", "bottom"],
            [],
        ]
        mesh.OptimizeInplace(D3DXMESHOPT_ATTRSORT, mesh.GenerateAdjacency(0))


def test_the_attribute_table_rules_until_attributes_are_written(device):
    mesh = pinwheel(device)
    assert mesh.GetAttributeTable() == ([], 0)
    mesh.SetAttributeTable([D3DXATTRIBUTERANGE(3, 1, 2, 0, 6)], 1)
    assert drawn_quarters(device, mesh, 3) == ["top", "right"]
    mesh.LockAttributeBuffer(0).cast("I")[0] = 3
    mesh.UnlockAttributeBuffer()
    assert drawn_quarters(device, mesh, 3) == ["left"]
    mesh.SetAttributeTable([(0, 3, 2, 0, 6)], 1)  # Past the last face
    assert drawn_quarters(device, mesh, 0) == ["bottom"]


def test_options_choose_the_buffers(device):
    options = D3DXMESH_VB_SYSTEMMEM | D3DXMESH_IB_DYNAMIC | D3DXMESH_32BIT
    mesh = D3DXCreateMeshFVF(2, 5, options, D3DFVF_XYZ | D3DFVF_TEX1, device)
    vertices, indices = mesh.GetVertexBuffer().GetDesc(), mesh.GetIndexBuffer().GetDesc()
    assert (vertices.Size, vertices.Pool, vertices.Usage) == (100, D3DPOOL_SYSTEMMEM, 0)
    assert (indices.Size, indices.Pool, indices.Usage) == (24, D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC)
    assert (mesh.GetOptions(), mesh.GetNumBytesPerVertex(), mesh.GetDevice()) == (options, 20, device)


@pytest.mark.parametrize(
    ("faces", "vertices", "options", "cause"),
    [(0, 3, 0, "needs faces"), (1, 70000, 0, "D3DXMESH_32BIT"), (1, 3, D3DXMESH_VB_SHARE, "Options is 0x1000")],
)
def test_impossible_meshes_are_refused(device, faces, vertices, options, cause):
    with pytest.raises(D3DError, match=cause):
        D3DXCreateMeshFVF(faces, vertices, options, D3DFVF_XYZ, device)


def test_the_last_release_lets_go_of_the_device(device):
    before = device.AddRef()
    mesh = pinwheel(device)
    mesh.OptimizeInplace(D3DXMESHOPT_COMPACT)
    assert mesh.Release() == 0
    assert device.AddRef() == before + 1
    for call in (lambda: mesh.DrawSubset(0), lambda: D3DXComputeNormals(mesh)):
        with pytest.raises(D3DError, match="this ID3DXMesh has had its last Release"):
            call()


def test_declarator_helpers():
    fvf = D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1
    elements = layout((12, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR), (16, D3DDECLTYPE_FLOAT2, D3DDECLUSAGE_TEXCOORD))
    assert (D3DXDeclaratorFromFVF(fvf), D3DXFVFFromDeclarator(elements)) == (elements, fvf)
    assert (D3DXGetFVFVertexSize(fvf), D3DXGetDeclLength(elements)) == (24, 3)
    assert [D3DXGetDeclVertexSize(elements, stream) for stream in (0, 1)] == [24, 0]
    with pytest.raises(D3DError, match="no flexible vertex format"):
        D3DXFVFFromDeclarator(layout((12, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_TANGENT)))
    with pytest.raises(D3DError, match="does not end in D3DDECL_END"):
        D3DXGetDeclLength([XYZ])


def test_a_clone_keeps_shared_elements_and_zeroes_new_ones(device):
    box, _adjacency = D3DXCreateBox(device, 1, 2, 3)
    clone = box.CloneMeshFVF(D3DXMESH_32BIT, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1, device)
    assert vertices_of(clone).tolist() == np.pad(vertices_of(box), ((0, 0), (0, 2))).tolist()
    assert faces_of(clone).tolist() == faces_of(box).tolist()
    assert clone.GetAttributeTable() == box.GetAttributeTable()


@pytest.mark.parametrize(
    ("kind", "stored", "restored"),
    [
        (D3DDECLTYPE_D3DCOLOR, "3300ffff", (1, 0, 0.2)),
        (D3DDECLTYPE_UBYTE4N, "ff0033ff", (1, 0, 0.2)),
        (D3DDECLTYPE_SHORT2N, "ff7f0180", (1, -1, 0)),
        (D3DDECLTYPE_SHORT4, "0100ffff00000100", (1, -1, 0)),
        (D3DDECLTYPE_FLOAT16_2, "003c00bc", (1, -1, 0)),
        (D3DDECLTYPE_DEC3N, "ff056806", (1, -1, 102 / 511)),
    ],
)
def test_a_clone_converts_types(device, kind, stored, restored):
    mesh = make_mesh(device, [(0, 0, 0, 1, -1, 0.2)] * 3, [(0, 1, 2)], fvf=D3DFVF_XYZ | D3DFVF_NORMAL)
    packed = mesh.CloneMesh(0, layout((12, kind, D3DDECLUSAGE_NORMAL)), device)
    assert vertices_of(packed, "u1")[0, 12:].tobytes().hex() == stored
    assert vertices_of(packed.CloneMeshFVF(0, mesh.GetFVF(), device))[0, 3:] == approx(restored)


def test_a_shared_vertex_buffer_survives_its_first_mesh(device):
    mesh = pinwheel(device)
    clone, before = mesh.CloneMesh(D3DXMESH_VB_SHARE, None, device), triangles_of(mesh)
    assert clone.GetVertexBuffer() is mesh.GetVertexBuffer()
    mesh.OptimizeInplace(D3DXMESHOPT_ATTRSORT)
    mesh.Release()
    assert triangles_of(clone).tolist() == before.tolist()


def test_update_semantics(device):
    box, _adjacency = D3DXCreateBox(device, 1, 1, 1)
    renamed = layout((12, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_TANGENT))
    box.UpdateSemantics(renamed)
    assert (box.GetDeclaration(), box.GetFVF()) == (renamed, 0)
    with pytest.raises(D3DError, match="12 bytes and the mesh's has 24"):
        box.UpdateSemantics(layout())


def test_adjacency_joins_vertices_within_epsilon(device):
    a, b, c, d = np.array(SQUARE)
    mesh = make_mesh(device, [a, b, c, a - 0.001, c + 0.001, d], [(0, 1, 2), (3, 4, 5)])
    assert mesh.GenerateAdjacency(0).tolist() == mesh.GenerateAdjacency(0.0017).tolist() == [NONE] * 6
    adjacency = mesh.GenerateAdjacency(0.0018)
    assert adjacency.tolist() == [NONE, NONE, 1, 0, NONE, NONE]
    reps = mesh.ConvertAdjacencyToPointReps(adjacency)
    assert reps.tolist() == [0, 1, 2, 0, 2, 5]
    assert mesh.ConvertPointRepsToAdjacency(reps).tolist() == adjacency.tolist()
    with pytest.raises(D3DError, match="pAdjacency holds 5 DWORDs; this mesh needs 6"):
        mesh.ConvertAdjacencyToPointReps(adjacency[:5])


def test_a_double_sided_triangle_keeps_its_three_points(device):
    mesh = make_mesh(device, SQUARE[:3] * 2, [(0, 1, 2), (3, 5, 4)])
    assert mesh.ConvertAdjacencyToPointReps(mesh.GenerateAdjacency(0)).tolist() == [0, 1, 2] * 2


@pytest.mark.parametrize(
    ("flags", "old_faces", "vertices"),
    [
        (D3DXMESHOPT_COMPACT, [0, 1, 2, 3], 5),
        (D3DXMESHOPT_ATTRSORT, [1, 3, 0, 2], 10),
        (D3DXMESHOPT_ATTRSORT | D3DXMESHOPT_DONOTSPLIT, [1, 3, 0, 2], 5),
        (D3DXMESHOPT_ATTRSORT | D3DXMESHOPT_IGNOREVERTS, [1, 3, 0, 2], 6),
    ],
)
def test_optimize_reports_what_it_moved(device, flags, old_faces, vertices):
    mesh = pinwheel(device)
    adjacency, face_remap, vertex_remap, result = mesh.Optimize(flags, mesh.GenerateAdjacency(0))
    assert (face_remap.tolist(), result.GetNumVertices(), mesh.GetNumVertices()) == (old_faces, vertices, 6)
    assert vertices_of(result).tolist() == vertices_of(mesh)[np.frombuffer(vertex_remap, "u4")[:vertices]].tolist()
    assert triangles_of(result).tolist() == triangles_of(mesh)[old_faces].tolist()
    assert subsets_of(result).tolist() == subsets_of(mesh)[old_faces].tolist()
    assert adjacency.tolist() == result.GenerateAdjacency(0).tolist()
    if vertices == 10:
        assert result.GetAttributeTable()[0] == [D3DXATTRIBUTERANGE(2, 0, 2, 0, 5), D3DXATTRIBUTERANGE(7, 2, 2, 5, 5)]


def shuffled_sphere(device):
    sphere, _adjacency = D3DXCreateSphere(device, 1, 24, 24)
    return make_mesh(device, vertices_of(sphere)[:, :3], np.random.default_rng(3).permutation(faces_of(sphere)))


def test_vertex_cache_order_transforms_fewer_than_one_vertex_a_face(device):
    mesh, cache, misses = shuffled_sphere(device), collections.deque(maxlen=16), 0
    _adjacency, old_faces, _old_vertices = mesh.OptimizeInplace(D3DXMESHOPT_VERTEXCACHE)
    assert sorted(old_faces) == list(range(mesh.GetNumFaces()))
    for vertex in faces_of(mesh).ravel().tolist():
        if vertex not in cache:
            cache.append(vertex)
            misses += 1
    assert misses < 0.8 * mesh.GetNumFaces()


def test_strip_order_puts_neighbours_in_a_row(device):
    adjacency, old_faces, _old_vertices = shuffled_sphere(device).OptimizeInplace(D3DXMESHOPT_STRIPREORDER)
    assert sorted(old_faces) == list(range(len(old_faces)))
    assert np.mean([face + 1 in row for face, row in enumerate(adjacency.reshape(-1, 3))]) > 0.9


def test_normals_are_smoothed_only_across_adjacency(device):
    box, adjacency = D3DXCreateBox(device, 1, 2, 3)
    flat = vertices_of(box)
    D3DXComputeNormals(box, adjacency)
    np.testing.assert_allclose(vertices_of(box)[:, 3:], np.sign(flat[:, :3]) / 3**0.5, atol=1e-6)
    D3DXComputeNormals(box, None)
    np.testing.assert_allclose(vertices_of(box), flat, atol=1e-6)
    with pytest.raises(D3DError, match="clone it with D3DFVF_NORMAL"):
        D3DXComputeNormals(pinwheel(device))


def test_intersect(device):
    box, _adjacency = D3DXCreateBox(device, 2, 2, 2)
    hit, face, u, v, distance, hits, count = D3DXIntersect(box, (0.5, 0.25, -5), (0, 0, 1))
    a, b, c = triangles_of(box)[face]
    assert (hit, distance, count, sorted(info.Dist for info in hits)) == (True, 4, 2, [4, 6])
    assert a + u * (b - a) + v * (c - a) == approx([0.5, 0.25, -1])
    assert not D3DXIntersect(box, (0.5, 0.25, -5), (0, 0, -1))[0]
    ray = (0.5, 0, -1), (0, 0, 1)
    assert [D3DXIntersectSubset(pinwheel(device), subset, *ray)[:2] for subset in (7, 2)] == [(True, 2), (False, NONE)]


@pytest.mark.parametrize(
    ("flags", "normal_epsilon", "vertices", "distinct"),
    [(0, 0.5, 24, 24), (0, 2, 8, 8), (D3DXWELDEPSILONS_WELDALL, 0, 8, 8),
     (D3DXWELDEPSILONS_WELDALL | D3DXWELDEPSILONS_DONOTREMOVEVERTICES, 0, 24, 8)],
)  # fmt: skip
def test_welding_a_box(device, flags, normal_epsilon, vertices, distinct):
    box, adjacency = D3DXCreateBox(device, 1, 1, 1)
    before = triangles_of(box)
    D3DXWeldVertices(box, flags, D3DXWELDEPSILONS(Normal=normal_epsilon), adjacency)
    assert (box.GetNumVertices(), triangles_of(box).tolist()) == (vertices, before.tolist())
    assert len(np.unique(vertices_of(box), axis=0)) == distinct


def test_partial_welding_evens_out_close_elements(device):
    vertices = [(0, 0, 0, 0, 0), (1, 0, 0, 0, 0), (0, 1, 0, 0, 0), (0, 0, 0.001, 1, 1), (0, -1, 0, 0, 0)]
    mesh = make_mesh(device, vertices, [(0, 1, 2), (1, 3, 4)], fvf=D3DFVF_XYZ | D3DFVF_TEX1)
    epsilons = D3DXWELDEPSILONS(Position=0.01)
    D3DXWeldVertices(mesh, D3DXWELDEPSILONS_WELDPARTIALMATCHES, epsilons, mesh.GenerateAdjacency(0.01))
    assert vertices_of(mesh)[3].tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize("epsilon", [0, 0.02, 0.3, np.inf])
def test_welding_a_fan_whose_hub_has_hundreds_of_different_vertices(device, epsilon):
    angles, places = np.linspace(0, 6, 301), np.random.default_rng(1).random((300, 2), "f4").round(2)
    rim = np.c_[np.cos(angles), np.sin(angles), np.zeros((301, 3))]
    faces = [(hub, 300 + hub, 301 + hub) for hub in range(300)]
    mesh = make_mesh(device, np.r_[np.c_[np.zeros((300, 3)), places], rim], faces, fvf=D3DFVF_XYZ | D3DFVF_TEX1)
    kept = []
    for hub, place in enumerate(places):
        if not (abs(places[kept] - place.astype(float)) <= np.float32(epsilon)).all(1).any():
            kept.append(hub)
    remap = D3DXWeldVertices(mesh, 0, D3DXWELDEPSILONS(Texcoord=(epsilon,) * 8))[2]
    assert [old for old in np.frombuffer(remap, "u4") if old < 300] == kept


def test_an_index_past_the_vertices_is_an_invalid_mesh(device):
    with pytest.raises(D3DError, match="uses vertex 4, but the mesh has 4") as raised:
        make_mesh(device, SQUARE, [(0, 1, 4)]).GenerateAdjacency(0)
    assert raised.value.hresult == D3DXERR_INVALIDMESH
