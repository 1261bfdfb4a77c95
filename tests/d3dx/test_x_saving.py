"""Saved meshes and hierarchies load back the same, here and in assimp."""

import json
import subprocess

import numpy as np
import pytest
from animated_files import *
from drawing import refused
from mesh_arrays import faces_of, make_mesh, subsets_of, triangles_of, vertices_of
from system_tools import require_tools

from d3d2gl import *
from d3d2gl.d3dx import *

TEXT, BINARY, COMPRESSED = D3DXF_FILEFORMAT_TEXT, D3DXF_FILEFORMAT_BINARY, D3DXF_FILEFORMAT_COMPRESSED
FORMS = {"bin ": BINARY, "txt ": TEXT, "bzip": BINARY | COMPRESSED, "tzip": TEXT | COMPRESSED}
MATERIALS = [
    D3DXMATERIAL(
        D3DMATERIAL9((1, 0.1, 0, 0.5), (0, 0, 0, 1), (0.2, 0.3, 0.4, 1), (0, 0, 1e-7, 1), 8), "maps\\Tür 50%.bmp"
    ),
    D3DXMATERIAL(D3DMATERIAL9((0, 1, 0, 1), (0, 0, 0, 1), (0, 0, 0, 1), (0, 0, 0, 1), 0)),
]
every_form = pytest.mark.parametrize("form", FORMS)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.x"


def read_by_assimp(path):
    require_tools("assimp")
    subprocess.run(
        ["assimp", "export", path, out := path.with_suffix(".json"), "-fassjson"], check=True, capture_output=True
    )
    return json.loads(out.read_text(encoding="utf-8"))


def assimp_triangles(scene):
    """It mirrors z, and turns the faces over."""
    parts = [np.reshape(mesh["vertices"], (-1, 3))[mesh["faces"]] for mesh in scene["meshes"]]
    return np.concatenate(parts)[:, ::-1] * (1, 1, -1)


@every_form
def test_a_mesh_with_materials(device, path, form):
    mesh, adjacency = D3DXCreateSphere(device, 1e-3, 40, 30)  # It fills several compressed blocks.
    memcpy(mesh.LockAttributeBuffer(0), (np.arange(mesh.GetNumFaces()) >= 100).astype("u4"))
    mesh.UnlockAttributeBuffer()
    D3DXSaveMeshToX(path, mesh, adjacency, MATERIALS, None, 2, FORMS[form])
    assert path.read_bytes()[:16] == f"xof 0303{form}0032".encode()
    new_adjacency, materials, _effects, _count, loaded = D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)
    for part in (vertices_of, faces_of, subsets_of):
        assert np.array_equal(part(loaded), part(mesh))
    assert (materials, new_adjacency) == (MATERIALS, adjacency)
    scene = read_by_assimp(path)
    np.testing.assert_allclose(assimp_triangles(scene), triangles_of(mesh), atol=1e-8)
    assert [len(each["faces"]) for each in scene["meshes"]] == [100, mesh.GetNumFaces() - 100]


TANGENTS = [
    (0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), (12, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0),
    (20, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_BINORMAL, 0), (32, D3DDECLTYPE_UBYTE4N, 0, D3DDECLUSAGE_TANGENT, 0),
    (36, D3DDECLTYPE_FLOAT1, 0, D3DDECLUSAGE_TEXCOORD, 1),
]  # fmt: skip
LAYOUTS = {
    "colours and three sets": D3DXDeclaratorFromFVF(D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_SPECULAR | D3DFVF_TEX3),
    "a first set of three": D3DXDeclaratorFromFVF(D3DFVF_XYZ | D3DFVF_PSIZE | D3DFVF_TEX2 | D3DFVF_TEXCOORDSIZE3(0)),
    "blended": D3DXDeclaratorFromFVF(D3DFVF_XYZB3 | D3DFVF_LASTBETA_UBYTE4 | D3DFVF_TEX1),
    "tangents": [*(D3DVERTEXELEMENT9(0, *fields) for fields in TANGENTS), D3DDECL_END()],
}


@pytest.mark.parametrize("form", ["txt ", "bin "])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_vertex_element_comes_back(device, path, layout, form):
    mesh = D3DXCreateMesh(1, 3, D3DXMESH_MANAGED, LAYOUTS[layout], device)
    floats = np.random.default_rng(1).normal(size=3 * mesh.GetNumBytesPerVertex() // 4) * 10.0 ** np.arange(
        -9, 12, 10
    ).repeat(mesh.GetNumBytesPerVertex() // 4)
    memcpy(mesh.LockVertexBuffer(0), floats.astype("f4")), memcpy(mesh.LockIndexBuffer(0), np.arange(3, dtype="u2"))
    mesh.UnlockVertexBuffer(), mesh.UnlockIndexBuffer()
    D3DXSaveMeshToX(path, mesh, 0, 0, 0, 0, FORMS[form])
    loaded = D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)[-1]
    assert loaded.GetDeclaration() == mesh.GetDeclaration()
    assert np.array_equal(vertices_of(loaded, "u1"), vertices_of(mesh, "u1"))
    assert len(read_by_assimp(path)["meshes"]) == 1


def test_effects_seams_and_subsets_without_materials(device, path):
    mesh = make_mesh(device, [(0, 0, 0), (1, 0, 0), (0, 1, 0)] * 2, [(0, 1, 2), (5, 4, 3)], [0, 2])
    defaults = [("s", D3DXEDT_STRING, b"a\\b\0"), ("d", D3DXEDT_DWORD, b"\xff" * 4), ("f", D3DXEDT_FLOATS, bytes(8))]
    effect = D3DXEFFECTINSTANCE("skin.fx", [D3DXEFFECTDEFAULT(*fields) for fields in defaults])
    D3DXSaveMeshToX(path, mesh, [UNUSED32] * 6, MATERIALS, [effect], 1, TEXT)
    adjacency, _materials, effects, count, loaded = D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)
    assert (effects[0], count, subsets_of(loaded).tolist(), bytes(adjacency)) == (effect, 3, [0, 2], b"\xff" * 24)


def test_adjacency_comes_back_where_three_faces_share_an_edge(device, path):
    mesh = make_mesh(device, np.random.default_rng(1).random((5, 3)), [(0, 1, 2), (1, 0, 3), (1, 0, 4)])
    adjacency = np.array([2, -1, -1, -1, -1, -1, 0, -1, -1], "i4").tobytes()
    D3DXSaveMeshToX(path, mesh, adjacency, None, None, 0, BINARY)
    assert D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)[0] == adjacency


def poses(root, controller):
    result = {}
    for index in range(controller.GetNumAnimationSets()):
        controller.SetTrackAnimationSet(0, each := controller.GetAnimationSet(index))
        controller.SetTrackPosition(0, 0.3), controller.AdvanceTime(0, None)
        result[index, each.GetName(), each.GetPeriod()] = posed_triangles(
            root, root.pFrameFirstChild.pMeshContainer
        ).tolist()
    return result


@every_form
def test_a_hierarchy_with_its_skin_and_animations(device, path, form):
    root, controller = load(device, tail())
    D3DXSaveMeshHierarchyToFile(path, FORMS[form], root, controller, None)
    assert poses(*load(device, path.read_bytes())) == poses(root, controller)

    original = path.with_name("original.x")
    original.write_text(HEADER + tail())
    ours, theirs = read_by_assimp(path), read_by_assimp(original)
    assert (ours["rootnode"], ours["meshes"]) == (theirs["rootnode"], theirs["meshes"])
    assert [each["name"] for each in ours["animations"]] == ["Shift", "Curl"]
    assert ours["animations"][1]["channels"] == theirs["animations"][1]["channels"]


def test_sets_with_their_own_rates_and_keys_between_ticks(device, path):
    controller = D3DXCreateAnimationController(1, 2, 1, 0)
    for name, rate in ("seconds", 1.0), ("film", 23.976):
        made = D3DXCreateKeyframedAnimationSet(name, rate, D3DXPLAY_LOOP, 1, 0, None)
        made.RegisterAnimationSRTKeys("A", 0, 0, 2, None, None, [(0.0, (0, 0, 0)), (0.75 * rate, (3, 0, 0))])
        controller.RegisterAnimationSet(
            D3DXCreateCompressedAnimationSet(name, rate, 0, made.Compress(0, 0, None), 0, None)
        )
    D3DXSaveMeshHierarchyToFile(path, TEXT, D3DXFRAME("A"), controller, None)
    loaded = load(device, path.read_bytes())[1]
    for index, name in enumerate(("seconds", "film")):
        each = loaded.GetAnimationSet(index)
        assert (each.GetName(), each.GetPeriod(), each.GetSRT(0.5, 0)[2].x) == (name, 0.75, 2)


@pytest.mark.parametrize(
    "name",
    ["Bip01 L Hand", "Material_#25", "Röt", "ボーン表".encode("cp932").decode("utf-8", "surrogateescape")],
    ids=ascii,
)
def test_odd_names_that_text_can_hold(device, path, name):
    D3DXSaveMeshHierarchyToFile(path, TEXT, D3DXFRAME(name), None, None)
    assert load(device, path.read_bytes())[0].Name == name


@pytest.mark.parametrize("name", ["a } Frame b {", "a,b", "a // b", 'a"b', " a", "a\nb", "<a>"])
def test_a_name_that_text_cannot_hold_is_refused_and_the_old_file_stays(device, path, name):
    D3DXSaveMeshHierarchyToFile(path, BINARY, D3DXFRAME(name), None, None)
    with refused("the binary form can", code=D3DXFERR_BADVALUE):
        D3DXSaveMeshHierarchyToFile(path, TEXT, D3DXFRAME(name), None, None)
    assert load(device, path.read_bytes())[0].Name == name


def test_other_failures_leave_the_old_file_too(device, path):
    class Failing(ID3DXSaveUserData):
        def AddTopLevelDataObjectsPost(self, save):
            return E_FAIL

    path.write_text("old")
    mesh = D3DXCreateBox(device, 1, 1, 1)[0]
    with refused("AddTopLevelDataObjectsPost failed", code=E_FAIL):
        D3DXSaveMeshHierarchyToFile(path, TEXT, D3DXFRAME("A"), None, Failing())
    with refused("pMaterials holds 2 items; 3 are needed"):
        D3DXSaveMeshToX(path, mesh, None, MATERIALS, None, 3, TEXT)
    with refused("D3DXF_FILEFORMAT"):
        D3DXSaveMeshToX(path, mesh, None, None, None, 0, 8)
    with refused("cannot write"):
        D3DXSaveMeshToX(path.parent / "gone" / "a.x", mesh, None, None, None, 0, TEXT)
    assert (path.read_text(), list(path.parent.iterdir())) == ("old", [path])
