"""Simplification and progressive meshes."""

import io

import numpy as np
import pytest
from d3dx_pictures import drawn
from mesh_arrays import faces_of, make_mesh, subsets_of, triangle_set, triangles_of, vertices_of, volume_of
from pytest import approx

from d3d2gl import *
from d3d2gl.d3dx import *

FACE, VERTEX = D3DXMESHSIMP_FACE, D3DXMESHSIMP_VERTEX


def sheet(device, size=8, u=lambda x: 0 * x):
    """A flat square from -1 to 1, with its halves in subsets 0 and 1, and a texture coordinate that depends on x."""
    x, y = np.reshape(np.meshgrid(*[np.linspace(-1, 1, size + 1)] * 2), (2, -1))
    grid = np.arange(x.size).reshape(size + 1, -1)
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    faces = np.stack([a, b, c, c, b, d], -1).reshape(-1, 3)
    return make_mesh(device, np.c_[x, y, 0 * x, u(x), 0 * x], faces, y[faces].mean(1) > 0, D3DFVF_XYZ | D3DFVF_TEX1)


def faceted(device):
    corners = triangles_of(D3DXCreateTorus(device, 1, 2, 6, 8)[0]).reshape(-1, 3)
    faces = np.arange(len(corners)).reshape(-1, 3)
    mesh = make_mesh(device, np.c_[corners, corners], faces, faces[:, 0] % 2, D3DFVF_XYZ | D3DFVF_NORMAL)
    D3DXComputeNormals(mesh)
    return mesh


def progressive(mesh):
    return D3DXGeneratePMesh(mesh, mesh.GenerateAdjacency(0), 0, 0, 1, FACE)


def picture(mesh, faces=None):
    if faces is not None:
        mesh.SetNumFaces(faces)
    return triangle_set(vertices_of(mesh, "u4")[: mesh.GetNumVertices()][faces_of(mesh)])


def test_a_divided_box_becomes_a_box_again(device):
    box = D3DXCreateBox(device, 1, 2, 3)
    mesh = D3DXSimplifyMesh(*D3DXTessellateNPatches(*box, 5, False), None, None, 12, FACE)
    assert (mesh.GetNumFaces(), volume_of(mesh)) == (12, approx(6))
    assert sorted(vertices_of(mesh).tolist()) == sorted(vertices_of(box[0]).tolist())


def test_borders_and_the_lines_between_subsets_stay(device):
    mesh = D3DXSimplifyMesh(sheet(device), None, None, None, 6, VERTEX)
    assert sorted(vertices_of(mesh)[:, :2].tolist()) == [[x, y] for x in (-1, 1) for y in (-1, 0, 1)]
    assert (subsets_of(mesh) == (triangles_of(mesh)[..., 1].mean(1) > 0)).all()


def test_a_sphere_stays_closed_and_round(device):
    mesh = D3DXSimplifyMesh(*D3DXCreateSphere(device, 1, 40, 20), None, None, 301, FACE)
    assert (mesh.GetNumFaces(), mesh.GetNumVertices(), volume_of(mesh)) == (300, 152, approx(4.19, rel=0.07))
    adjacency = mesh.GenerateAdjacency(0)
    assert UNUSED32 not in adjacency and D3DXValidMesh(mesh, adjacency) is None


def test_weights_keep_what_they_name(device):
    sphere, adjacency = D3DXCreateSphere(device, 1, 24, 12)
    mesh = D3DXSimplifyMesh(sphere, adjacency, None, np.where(vertices_of(sphere)[:, 0] > 0, 1000, 1), 100, VERTEX)
    assert (vertices_of(mesh)[:, 0] > 0).sum() > 80

    weights = D3DXATTRIBUTEWEIGHTS(Position=1, Boundary=1)
    weights.Texcoord[0] = 1
    mesh = D3DXSimplifyMesh(sheet(device, u=lambda x: x > 0.1), None, weights, None, 12, VERTEX)
    assert sorted(set(vertices_of(mesh)[:, 0])) == [-1, 0, 0.25, 1]


@pytest.mark.parametrize("make", [sheet, faceted, lambda device: D3DXCreateCylinder(device, 1, 0.5, 2, 9, 3)[0]])
def test_every_level_is_a_sound_mesh_whichever_way_it_is_reached(device, make):
    source = make(device)
    mesh = progressive(source)
    assert mesh.GetNumFaces() == mesh.GetMinFaces() < 30 and mesh.GetNumVertices() == mesh.GetMinVertices()
    assert (mesh.GetMaxFaces(), mesh.GetMaxVertices()) == (source.GetNumFaces(), source.GetNumVertices())
    counts, seen = range(mesh.GetMinFaces(), mesh.GetMaxFaces() + 1), {}
    for count in counts:
        seen[count] = picture(mesh, count)
        assert count - 1 <= mesh.GetNumFaces() <= count
        assert np.unique(faces_of(mesh)).tolist() == list(range(mesh.GetNumVertices()))
        assert sum(entry.FaceCount for entry in mesh.GetAttributeTable()[0]) == mesh.GetNumFaces()
        assert D3DXValidMesh(mesh, mesh.GetAdjacency()) is None
    assert seen[counts[-1]] == picture(source)
    assert all(picture(mesh, count) == seen[count] for count in np.random.default_rng(0).permutation(counts))


def test_flat_shaded_faces_stay_joined(device):
    (mesh := progressive(faceted(device))).SetNumVertices(150)
    assert mesh.GetNumVertices() <= 150 and (mesh.GenerateAdjacency(0) == mesh.GetAdjacency()).all()
    assert UNUSED32 not in mesh.GetAdjacency()


def test_a_progressive_mesh_draws_and_is_picked_at_its_level(device):
    mesh = D3DXGeneratePMesh(sheet(device), None, None, None, 4, FACE)
    device.SetRenderState(D3DRS_LIGHTING, False)
    for count in (4, 50, -1):
        mesh.SetNumFaces(count)
        assert drawn(device, lambda: mesh.DrawSubset(1))[..., 0].all(1).tolist() == [True] * 32 + [False] * 32
        assert D3DXIntersect(mesh, (0.3, 0.1, -2), (0, 0, 1))[4] == 2
    assert mesh.GetNumFaces() == 128


def test_the_applications_changes_to_vertices_outlast_a_change_of_level(device):
    (mesh := progressive(faceted(device))).SetNumFaces(96)
    np.frombuffer(mesh.LockVertexBuffer(0), "f4").reshape(-1, 6)[:, 3:] = 7
    mesh.UnlockVertexBuffer()
    mesh.SetNumFaces(30)
    clone = mesh.ClonePMesh(D3DXMESH_MANAGED | D3DXMESH_VB_SHARE, 0, device)
    assert picture(clone) == picture(mesh) and picture(clone, 96) == picture(mesh, 96)
    assert (vertices_of(clone)[:, 3:] == 7).all()


def test_clones_and_optimised_copies_have_the_current_level(device):
    (mesh := progressive(faceted(device))).SetNumFaces(50)
    adjacency, _faces, _vertices, optimised = mesh.Optimize(D3DXMESHOPT_VERTEXCACHE)
    assert picture(optimised) == picture(mesh.CloneMesh(0, None, device)) == picture(mesh)
    assert (adjacency == optimised.GenerateAdjacency(0)).all()
    for clone in (mesh.CloneMeshFVF(0, D3DFVF_XYZ, device), mesh.ClonePMeshFVF(0, D3DFVF_XYZ, device)):
        assert clone.GetFVF() == D3DFVF_XYZ and (triangles_of(clone) == triangles_of(mesh)).all()


def test_trimming_and_reordering_keep_the_levels_between(device):
    mesh = progressive(faceted(device))
    wanted = {count: picture(mesh, count) for count in (40, 52, 70)}
    before = vertices_of(mesh)
    face_remap, vertex_remap = mesh.TrimByFaces(40, 70)
    assert (mesh.GetMinFaces(), mesh.GetMaxFaces(), len(face_remap)) == (40, 70, 70)
    assert (vertices_of(mesh) == before[vertex_remap]).all()
    assert sorted(mesh.OptimizeBaseLOD(D3DXMESHOPT_VERTEXCACHE)) == list(range(70))
    assert {count: picture(mesh, count) for count in wanted} == wanted
    mesh.SetNumFaces(52)
    mesh.TrimByVertices(0, vertices := mesh.GetNumVertices())
    assert (mesh.GetMaxFaces(), mesh.GetMaxVertices(), picture(mesh)) == (52, vertices, wanted[52])
    with pytest.raises(D3DError, match="minimum is above"):
        mesh.TrimByFaces(50, 40)


def test_the_vertex_history_turns_the_finest_level_into_the_current_one(device):
    (mesh := progressive(D3DXCreateSphere(device, 1, 12, 6)[0])).SetNumFaces(1000)
    finest = faces_of(mesh)
    mesh.SetNumFaces(40)
    morphed = mesh.GenerateVertexHistory()[finest]
    assert triangle_set([face for face in morphed if len(set(face)) == 3]) == triangle_set(faces_of(mesh))


def test_a_saved_mesh_loads_back_and_a_damaged_one_is_refused(device):
    mesh, stream = progressive(faceted(device)), io.BytesIO()
    materials = [D3DXMATERIAL(D3DMATERIAL9(Power=3), "häl.png"), D3DXMATERIAL()]
    effects = [
        D3DXEFFECTINSTANCE("a.fx", [D3DXEFFECTDEFAULT("n", D3DXEDT_DWORD, b"1234")]),
        D3DXEFFECTINSTANCE(None, []),
    ]
    mesh.Save(stream, materials, effects, 2)
    data = stream.getvalue()
    *rest, loaded = D3DXCreatePMeshFromStream(stream := io.BytesIO(data + b"more"), D3DXMESH_MANAGED, device)
    assert rest == [materials, effects, 2] and stream.read() == b"more"
    assert all(picture(loaded, count) == picture(mesh, count) for count in (0, 50, 96))
    for damaged, cause in ((data[:-1], "ends too early"), (b"xof 0303bin 0032" + data, "not written by this library")):
        with pytest.raises(D3DError, match=cause):
            D3DXCreatePMeshFromStream(io.BytesIO(damaged), 0, device)


def test_a_simplification_mesh_only_goes_down(device):
    source, adjacency = D3DXCreateSphere(device, 1, 12, 6)
    mesh = D3DXCreateSPMesh(source, adjacency, None, None)
    assert (mesh.GetFVF(), mesh.GetOptions(), mesh.GetDevice()) == (source.GetFVF(), source.GetOptions(), device)
    assert mesh.GetDeclaration() == source.GetDeclaration() and mesh.GetVertexWeights().tolist() == [1] * 62
    assert mesh.GetVertexAttributeWeights() == D3DXATTRIBUTEWEIGHTS(1, 1, 1)
    mesh.ReduceVertices(32)
    mesh.ReduceFaces(100)
    assert (mesh.GetNumFaces(), mesh.GetNumVertices(), mesh.GetMaxFaces(), mesh.GetMaxVertices()) == (60, 32, 120, 62)
    adjacency, vertex_remap, plain = mesh.CloneMeshFVF(0, D3DFVF_XYZ, device)
    assert (vertices_of(plain) == vertices_of(source)[vertex_remap, :3]).all()
    assert (adjacency == plain.GenerateAdjacency(0)).all()
    vertex_remap, errors, clone = mesh.ClonePMeshFVF(0, source.GetFVF(), device)
    assert clone.GetMinFaces() == 60 and picture(clone, 120) == picture(source)
    assert (vertices_of(clone) == vertices_of(source)[vertex_remap]).all()
    assert errors[120] == 0 < errors[60] and (np.diff(errors) <= 0).all()


@pytest.mark.parametrize("seed", range(8))
def test_a_tangle_of_faces_is_survived(device, seed):
    rng = np.random.default_rng(seed)
    source = make_mesh(device, rng.integers(0, 4, (30, 3)), rng.integers(0, 30, (60, 3)), rng.integers(0, 3, 60))
    mesh = progressive(source)
    assert picture(mesh, 60) == picture(source)
    for count in range(0, 50, 3):
        mesh.SetNumFaces(count)
        assert np.unique(faces_of(mesh)).tolist() == list(range(mesh.GetNumVertices()))


def test_bad_calls_are_named(device):
    with pytest.raises(D3DError, match="must be D3DXMESHSIMP_FACE or D3DXMESHSIMP_VERTEX"):
        D3DXSimplifyMesh(sheet(device), 0, 0, 0, 1, 0)
    with pytest.raises(D3DError, match="pVertexWeights holds 2 numbers"):
        D3DXGeneratePMesh(sheet(device), 0, 0, [1, 1], 1, FACE)
