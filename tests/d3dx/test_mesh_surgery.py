"""Cleaning, joining, splitting, strips and N-patches."""

import numpy as np
import pytest
from mesh_arrays import faces_of, make_mesh, subsets_of, triangle_set, triangles_of, vertices_of
from numpy.testing import assert_allclose

from d3d2gl import *
from d3d2gl.d3dx import *

NONE = UNUSED32
POINTS = [(0, 0, 0), (0, 1, 0), (1, 1, 0), (0, -1, 0), (-1, -1, 0)]


@pytest.mark.parametrize(
    ("faces", "adjacency", "cause"),
    [([(0, 1, 9)], None, "uses vertex 9"), ([(0, 1, 2), (0, 1, 1)], None, "face 1 uses a vertex twice"),
     ([(0, 1, 2)], [5, NONE, NONE], "a neighbour that does not exist"),
     ([(0, 1, 2), (1, 0, 3)], [1, *[NONE] * 5], "face 0 has a neighbour that does not name it"),
     ([(0, 1, 2), (2, 1, 0)], [1, 1, 1, 0, 0, 0], r"face 0 has the same neighbour twice.*\(and 1 more\)"),
     ([(0, 1, 2), (0, 3, 4)], [NONE] * 6, "vertex 0 is a bowtie")],
)  # fmt: skip
def test_validation_names_the_fault(device, faces, adjacency, cause):
    with pytest.raises(D3DError, match=cause) as raised:
        D3DXValidMesh(make_mesh(device, POINTS, faces), adjacency)
    assert raised.value.hresult == D3DXERR_INVALIDMESH


@pytest.mark.parametrize(
    ("faces", "cure", "vertices"),
    [([(0, 1, 2), (0, 3, 4)], D3DXCLEAN_BOWTIES, 6), ([(0, 1, 2), (2, 1, 0)], D3DXCLEAN_BACKFACING, 8)],
)
def test_cleaning_adds_vertices_and_keeps_the_picture(device, faces, cure, vertices):
    mesh = make_mesh(device, POINTS, faces, [3, 4])
    clean, adjacency, warnings = D3DXCleanMesh(cure, mesh, mesh.GenerateAdjacency(0))
    assert (clean.GetNumVertices(), warnings, D3DXValidMesh(clean, adjacency)) == (vertices, None, None)
    assert (triangles_of(clean) == triangles_of(mesh)).all() and subsets_of(clean).tolist() == [3, 4]
    same, _adjacency, warnings = D3DXCleanMesh(D3DXCLEAN_SIMPLIFICATION & ~cure, mesh, 0)
    assert same is mesh and b"mends" in warnings


def test_a_sound_mesh_is_returned_with_another_reference(device):
    mesh, adjacency = D3DXCreateCylinder(device, 1, 0, 1, 5, 2)
    clean, new_adjacency, _warnings = D3DXCleanMesh(D3DXCLEAN_SIMPLIFICATION, mesh, adjacency)
    assert (clean, bytes(new_adjacency), mesh.Release()) == (mesh, bytes(adjacency), 1)


def test_concatenation_moves_meshes_and_numbers_their_subsets_on(device):
    sphere = D3DXCreateSphere(device, 1, 6, 4)[0]
    rows = [(*point, 0.5, 0.25) for point in POINTS]
    flag = make_mesh(device, rows, [(0, 1, 2), (0, 3, 4)], [0, 1], D3DFVF_XYZ | D3DFVF_TEX1)
    worlds = [D3DXMatrixTranslation(5, 0, 0), D3DXMatrixScaling(1, 2, 4)]
    textures = [D3DXMatrixScaling(2, 2, 1) * D3DXMatrixTranslation(1, 3, 0), D3DXMatrixIdentity()]
    whole = D3DXConcatenateMeshes([flag, sphere], 2, D3DXMESH_MANAGED, worlds, textures, 0, device)
    assert whole.GetFVF() == D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1
    assert [(e.AttribId, e.FaceCount) for e in whole.GetAttributeTable()[0]] == [(0, 1), (1, 1), (2, 36)]
    assert_allclose(triangles_of(whole), np.r_[triangles_of(flag) + (5, 0, 0), triangles_of(sphere) * (1, 2, 4)])
    assert (vertices_of(whole)[:5, 6:] == (2, 3.5)).all()
    normals = vertices_of(sphere)[:, 3:] / (1, 2, 4)
    assert_allclose(vertices_of(whole)[5:, 3:6], normals / np.linalg.norm(normals, axis=1, keepdims=True), atol=1e-6)


def test_concatenation_widens_types_or_takes_a_declaration(device):
    fvf = D3DFVF_XYZ | D3DFVF_TEX1
    meshes = [
        make_mesh(device, np.ones((3, 3 + n)), [(0, 1, 2)], fvf=fvf | size(0))
        for n, size in ((1, D3DFVF_TEXCOORDSIZE1), (3, D3DFVF_TEXCOORDSIZE3))
    ]
    assert vertices_of(D3DXConcatenateMeshes(meshes, 2, 0, 0, 0, 0, device))[[0, 3], 3:].tolist() == [
        [1, 0, 0],
        [1, 1, 1],
    ]
    assert D3DXConcatenateMeshes(meshes, 2, 0, 0, 0, D3DXDeclaratorFromFVF(fvf), device).GetFVF() == fvf
    with pytest.raises(D3DError, match="NumMeshes is 3"):
        D3DXConcatenateMeshes(meshes, 3, 0, 0, 0, 0, device)


@pytest.mark.parametrize("size", [3, 50, 1000])
def test_split_parts_fit_and_map_back(device, size):
    mesh, adjacency = D3DXCreateTorus(device, 1, 2, 8, 12)
    count, parts, adjacencies, face_remaps, vertex_remaps = D3DXSplitMesh(mesh, adjacency, size, D3DXMESH_MANAGED)
    assert count == {3: 192, 50: 3, 1000: 1}[size] and sorted(np.concatenate(face_remaps)) == list(range(192))
    for part, neighbours, faces, vertices in zip(parts, adjacencies, face_remaps, vertex_remaps, strict=True):
        assert part.GetNumVertices() <= size and (vertices_of(part) == vertices_of(mesh)[vertices]).all()
        assert (triangles_of(part) == triangles_of(mesh)[faces]).all()
        assert (neighbours == part.GenerateAdjacency(0)).all()


def test_a_large_mesh_splits_into_ones_with_16_bit_indices(device):
    count, parts, *_ = D3DXSplitMesh(*D3DXCreateTorus(device, 1, 2, 256, 257), 0xFFFF, D3DXMESH_SYSTEMMEM)
    assert [part.GetOptions() for part in parts.GetBufferPointer()] == [D3DXMESH_SYSTEMMEM] * count and count == 2


def faces_in(strip):
    faces = [(strip[n + n % 2], strip[n + 1 - n % 2], strip[n + 2]) for n in range(len(strip) - 2)]
    return [face for face in faces if len(set(face)) == 3]


@pytest.mark.parametrize(("options", "dtype"), [(0, "u2"), (D3DXMESH_32BIT, "u4")])
def test_strips_hold_each_face_once_the_right_way_round(device, options, dtype):
    mesh = D3DXCreateTeapot(device)[0].CloneMesh(options, None, device)
    np.frombuffer(mesh.LockAttributeBuffer(0), "u4")[::7] = 1
    mesh.UnlockAttributeBuffer()
    wanted = triangle_set(faces_of(mesh)[subsets_of(mesh) == 0])

    buffer, count, lengths, strips = D3DXConvertMeshSubsetToStrips(mesh, 0, D3DXMESH_IB_MANAGED)
    indices, ends = np.frombuffer(buffer.Lock(0, 0, 0), dtype), np.cumsum(np.frombuffer(lengths, "u4") + 2)
    assert (count, strips, buffer.GetDesc().Pool) == (ends[-1], len(ends), D3DPOOL_MANAGED) and strips < len(wanted) / 4
    assert triangle_set([face for strip in np.split(indices, ends[:-1]) for face in faces_in(strip)]) == wanted

    buffer, count = D3DXConvertMeshSubsetToSingleStrip(mesh, 0, D3DXMESH_IB_MANAGED)
    assert triangle_set(faces_in(np.frombuffer(buffer.Lock(0, 0, 0), dtype)[:count])) == wanted
    with pytest.raises(D3DError, match="no faces in subset 2"):
        D3DXConvertMeshSubsetToSingleStrip(mesh, 2, 0)


def cache_misses(faces, size=12):
    cache = []
    for vertex in faces.ravel().tolist():
        cache += [] if vertex in cache[-size:] else [vertex]
    return len(cache) / len(faces)


def test_index_lists_are_put_in_a_better_order(device):
    faces = np.random.default_rng(0).permutation(faces_of(D3DXCreateTorus(device, 1, 2, 20, 20)[0]))
    order = D3DXOptimizeFaces(faces, 800, 400, False)
    assert sorted(order) == list(range(800)) and cache_misses(faces[order]) < 0.8 < 2.5 < cache_misses(faces)
    assert D3DXOptimizeVertices([4, 2, 0, 2, 4, 3], 2, 5, True).tolist() == [4, 2, 0, 3, UNUSED32]
    with pytest.raises(D3DError, match="pIndices holds 399, but NumVertices is 399"):
        D3DXOptimizeFaces(faces.tobytes(), 800, 399, False)


@pytest.mark.parametrize("quadratic", [False, True])
def test_n_patches_round_a_coarse_sphere_and_stay_closed(device, quadratic):
    coarse, adjacency = D3DXCreateSphere(device, 1, 8, 4)
    mesh, new_adjacency = D3DXTessellateNPatches(coarse, adjacency, 4, quadratic)
    assert (mesh.GetNumFaces(), mesh.GetNumVertices()) == (48 * 16, 48 * 8 + 2)
    assert bytes(new_adjacency) == bytes(mesh.GenerateAdjacency(0)) and NONE not in np.frombuffer(new_adjacency, "u4")
    points, normals = np.hsplit(vertices_of(mesh), 2)
    radii = np.linalg.norm(points, axis=1)
    assert 0.97 < radii.min() and radii.max() < 1.001 and ((points * normals).sum(1) / radii).min() > 0.995
    a, b, c = triangles_of(mesh).swapaxes(0, 1)
    assert ((np.cross(a, b) * c).sum(1) > 0).all() and (vertices_of(mesh)[:26] == vertices_of(coarse)).all()


def test_n_patches_follow_the_published_formulas(device):
    """Both ends of the edge along x lean the same way, so it bends into an S and its middle leans the other way."""
    rows = [(0, 0, 0, 0.6, 0, 0.8, 0, 0), (3, 0, 0, 0.6, 0, 0.8, 1, 0), (0, 3, 0, 0, 0, 1, 0, 1)]
    mesh = make_mesh(device, rows, [(0, 1, 2)], fvf=D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
    vertices = vertices_of(D3DXTessellateNPatches(mesh, 0, 4, True)[0])
    vertex = vertices[(vertices[:, 6:] == (0.25, 0)).all(1)][0]
    control = np.array([(0, 0, 0), (0.64, 0, -0.48), (2.36, 0, 0.48), (3, 0, 0)])
    normal = np.array([9 + 1, 3]) @ [(0.6, 0, 0.8), (-0.6, 0, 0.8)]
    assert_allclose(vertex[:6], [*np.array([27, 27, 9, 1]) / 64 @ control, *normal / np.linalg.norm(normal)], atol=1e-6)


def test_n_patches_leave_no_crack_at_a_crease(device):
    mesh, _adjacency = D3DXTessellateNPatches(*D3DXCreateCylinder(device, 1, 0.5, 1, 5, 1), 3, False)
    assert NONE not in mesh.GenerateAdjacency(0) and mesh.GetAttributeTable()[0][0].FaceCount == 180
    with pytest.raises(D3DError, match="more than the limit"):
        D3DXTessellateNPatches(mesh, None, 1000, False)


def test_sorting_keeps_the_order_of_a_subsets_vertices(device):
    mesh = make_mesh(device, POINTS, [(4, 3, 0), (2, 0, 1)], [1, 0])
    vertex_remap = mesh.OptimizeInplace(D3DXMESHOPT_ATTRSORT, 0)[2]
    assert np.frombuffer(vertex_remap, "u4").tolist() == [0, 1, 2, 0, 3, 4]


def test_what_windows_lets_through_succeeds(device, tolerated):
    mesh = make_mesh(device, POINTS, [(0, 1, 2), (UNUSED16,) * 3, (0, 2, 3)])
    assert mesh.GenerateAdjacency(0).tolist() == [NONE, NONE, 2, NONE, NONE, NONE, 0, NONE, NONE]
    assert faces_of(make_mesh(device, POINTS, [(0, 1, 9)]).CloneMesh(0, 0, device)).tolist() == [[0, 1, 9]]
    assert D3DXGetDeclLength([D3DVERTEXELEMENT9(Type=D3DDECLTYPE_UNUSED), D3DDECL_END()]) == 1
    assert D3DXGetFVFVertexSize(D3DFVF_XYZ | D3DFVF_TEX8 | D3DFVF_TEX1) == 12 + 9 * 8
    mesh.SetAttributeTable([(0, 0, 4, 0, 5)], 1)
    assert len(tolerated) == 2
