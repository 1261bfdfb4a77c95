"""What Microsoft's pages leave open. Each expected value is what D3DX9_43.dll gave for the same calls."""

import numpy as np
import pytest
from animated_files import HEADER, TRIANGLE, animation, frame, keys, load, moved, placed
from drawing import refused
from mesh_arrays import make_mesh, vertices_of

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.d3dx import *


def two_triangles(device, gap):
    """The second is ``gap`` away from sharing an edge with the first."""
    points = np.array([(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 4, 0), (4, 0, 0), (4, 4, 0)], "f4")
    points[3:] += gap
    return make_mesh(device, points, [(0, 1, 2), (3, 4, 5)])


def signed(dwords):
    return np.frombuffer(dwords, "i4").tolist()


@pytest.mark.parametrize(
    ("gap", "epsilon", "joins"),
    [
        ((0.5, 0.5, 0.5), 0.75, False), ((0.5, 0.5, 0.5), 0.87, True), ((0, 0, 0.5), 0.5, False),
        ((0, 0, 0.5), 0.501, True), (0, 0, True), (0, -1, False), ((0, 0, 1e-7), 0, False),
    ],
)  # fmt: skip
def test_adjacency_joins_what_is_nearer_than_epsilon(device, gap, epsilon, joins):
    assert signed(two_triangles(device, gap).GenerateAdjacency(epsilon)) == (
        [-1, 1, -1, 0, -1, -1] if joins else [-1] * 6
    )


def test_welding_goes_by_adjacency_which_is_exact_unless_it_is_given(device):
    mesh, epsilons = two_triangles(device, (0, 0, 0.5)), D3DXWELDEPSILONS(Position=0.6)
    assert signed(D3DXWeldVertices(mesh, D3DXWELDEPSILONS_WELDALL, epsilons)[2]) == [0, 1, 2, 3, 4, 5]
    assert signed(D3DXWeldVertices(mesh, 0, epsilons, mesh.GenerateAdjacency(0.6))[2]) == [0, 1, 2, 5, -1, -1]


@pytest.mark.parametrize(("subsets", "remap"), [([0, 0], [0, 2, 3, 4, -1, -1]), ([0, 1], [0, 2, 3, 4, 3, 2, -1, -1])])
def test_a_vertex_remap_has_a_place_for_each_vertex_that_was_dropped(device, subsets, remap):
    points = [(0, 0, 0), (9, 9, 9), (4, 0, 0), (0, 4, 0), (4, 4, 0), (8, 8, 8)]
    got = signed(make_mesh(device, points, [(0, 2, 3), (3, 2, 4)], subsets).OptimizeInplace(D3DXMESHOPT_ATTRSORT)[2])
    assert (sorted(got[:-2]), got[-2:]) == (sorted(remap[:-2]), remap[-2:])


def test_only_the_usage_indices_of_colours_and_texture_coordinates_count(device):
    fvf = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_PSIZE | D3DFVF_DIFFUSE | D3DFVF_TEX1
    layout = D3DXDeclaratorFromFVF(fvf)
    for element in layout[:3]:
        element.UsageIndex = 2
    mesh = D3DXCreateMesh(1, 3, D3DXMESH_MANAGED, layout, device)
    assert D3DXFVFFromDeclarator(layout) == mesh.GetFVF() == fvf
    assert signed(mesh.GenerateAdjacency(0)) == [-1] * 3
    layout[3].UsageIndex = 2
    with refused("no flexible vertex format"):
        D3DXFVFFromDeclarator(layout)


@pytest.mark.parametrize(
    ("kind", "dtype", "expected"),
    [(D3DDECLTYPE_UBYTE4N, "u1", [179, 26, 77, 230]), (D3DDECLTYPE_USHORT4N, "u2", [45875, 6554, 19661, 58982])],
)
def test_floats_become_integers_in_single_precision(device, kind, dtype, expected):
    mesh = make_mesh(device, [(0, 0, 0, 0.7, 0.1, 0.3, 0.9)], [(0, 0, 0)], fvf=0x102 | D3DFVF_TEXCOORDSIZE4(0))
    layout = mesh.GetDeclaration()
    layout[1].Type = kind
    assert vertices_of(mesh.CloneMesh(D3DXMESH_MANAGED, layout, device), dtype)[0, -4:].tolist() == expected


def matrix(x, scale=1):
    return f"FrameTransformMatrix {{ {scale},0,0,0, 0,{scale},0,0, 0,0,{scale},0, {x},0,0,1;; }}"


MESH = f"Mesh {{ {TRIANGLE} }}"


@pytest.mark.parametrize(
    ("text", "origins", "root"),
    [
        (f"Frame A {{ {matrix(10)} {matrix(0, 2)} {MESH} }}", [10], (2, 0)),
        (
            f"Frame A {{ {frame('B', moved(1), MESH)} {matrix(10)} {frame('C', moved(2), MESH)} {MESH} }}",
            [1, 12, 10],
            (1, 10),
        ),
        (f"Frame A {{ {matrix(0, 3)} Frame B {{ {matrix(10)} {matrix(0, 2)} {MESH} }} }}", [30], (3, 0)),
        (f"{matrix(7)} {MESH} Frame A {{ {MESH} }}", [0, 0], (1, 0)),
    ],
    ids=["two", "late", "nested", "outside"],
)
def test_a_matrix_moves_the_meshes_after_it_but_a_hierarchy_keeps_the_last(device, text, origins, root):
    data = (HEADER + text).encode()
    assert vertices_of(D3DXLoadMeshFromXInMemory(data, len(data), 0, device)[-1])[::3, 0].tolist() == origins
    assert load(device, text)[0].TransformationMatrix[::12] == root


def test_a_mesh_in_a_hierarchy_has_no_skin_without_weights(device):
    assert load(device, frame("A", body=MESH))[0].pMeshContainer.pSkinInfo is None


def test_an_old_name_for_a_template():
    text = b"xof 0302txt 0064 template T { <0d1f0c52-93d4-4e07-8b11-27c5d0e9a3f4> indexColor c; } T { 7; 1;0;0;1;; }"
    size, data = D3DXFileCreate().CreateEnumObject(text, D3DXF_FILELOAD_FROMMEMORY).GetChild(0).Lock()
    assert (size, data[0]) == (20, 7)


def twin(number, body=""):
    return frame("X", moved(number), body)


@pytest.mark.parametrize(
    ("body", "found", "animated"),
    [
        (frame("A", body=twin(1)) + twin(2), 2, 1),
        (frame("A", body=twin(1)) + frame("B", body=frame("C", body=twin(2))), 2, 1),
        (twin(1) + twin(2, twin(3)), 1, 3),
    ],
    ids=["uncle", "cousins", "brothers"],
)
def test_frames_that_share_a_name(device, body, found, animated):
    rise = animation("X", keys(2, {0: (0, 9, 0)}))
    root, controller = load(device, frame("R", body=body) + f"AnimationSet S {{ {rise} }}")
    assert D3DXFrameFind(root, "X").TransformationMatrix._41 == found
    numbered = {each.TransformationMatrix._41: each for each, _world in placed(root)}
    controller.AdvanceTime(0)
    assert [number for number, each in numbered.items() if each.TransformationMatrix._42] == [animated]


@pytest.mark.parametrize(
    ("playback", "callbacks", "period", "periodic"),
    [
        (D3DXPLAY_LOOP, [], 1, 0.25), (D3DXPLAY_ONCE, [], 1, 1), (D3DXPLAY_PINGPONG, [], 2, 1.25),
        (D3DXPLAY_LOOP, [(45, "late")], 1.5, 1.25), (D3DXPLAY_PINGPONG, [(45, "late")], 3, 1.25),
    ],
)  # fmt: skip
def test_the_period_of_a_pose(playback, callbacks, period, periodic):
    pose = D3DXCreateKeyframedAnimationSet("pose", 30, playback, 1, len(callbacks), callbacks)
    assert pose.GetPeriod() == period
    pose.RegisterAnimationSRTKeys("a", 0, 0, 1, None, None, [(0, (1, 2, 3))])
    assert (pose.GetPeriod(), pose.GetPeriodicPosition(1.25)) == (period, periodic)


def test_a_reset_cancels_a_sprites_begin_but_not_a_lines(device):
    sprite, line = D3DXCreateSprite(device), D3DXCreateLine(device)
    for each in (sprite, line):
        each.Begin(), each.OnResetDevice()
    line.End()
    with refused("has not begun"):
        sprite.End()
    assert sprite.Begin() == D3D_OK


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        ((64, 0, D3DFMT_UNKNOWN), (64, 7, D3DFMT_A8R8G8B8)),
        ((50, 99, D3DFMT_R8G8B8), (50, 6, D3DFMT_X8R8G8B8)),
        ((0, 0, D3DFMT_X8R8G8B8), (1, 1, D3DFMT_X8R8G8B8)),
        ((D3DX_DEFAULT, D3DX_DEFAULT, D3DFMT_R5G6B5), (256, 9, D3DFMT_R5G6B5)),
    ],
)
def test_an_environment_map_describes_what_was_chosen(device, asked, chosen):
    assert D3DXCreateRenderToEnvMap(device, *asked, True, 0).GetDesc() == D3DXRTE_DESC(*chosen, True, 0)


@pytest.mark.parametrize("pool", [D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH])
def test_only_a_scratch_texture_has_24_bits(device, pool):
    file = D3DXSaveSurfaceToFileInMemory(D3DXIFF_BMP, device.GetRenderTarget(0))
    options = 1, 0, D3DFMT_R8G8B8, pool
    textures = (
        D3DXCreateCubeTexture(device, 8, *options),
        D3DXCreateTextureFromFileInMemoryEx(device, file, len(file), 8, 8, *options, D3DX_DEFAULT, D3DX_DEFAULT, 0),
    )
    formats = {D3DXCheckTextureRequirements(device, 8, 8, *options)[3], *(t.GetLevelDesc(0).Format for t in textures)}
    assert formats == {D3DFMT_R8G8B8 if pool == D3DPOOL_SCRATCH else D3DFMT_X8R8G8B8}


def test_an_empty_source_rectangle(device, tolerated):
    surface, nothing = device.CreateOffscreenPlainSurface(8, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM), (3, 3, 3, 3)
    for load_nothing in (
        lambda how: D3DXLoadSurfaceFromSurface(surface, None, None, device.GetRenderTarget(0), None, nothing, how),
        lambda how: D3DXLoadSurfaceFromMemory(surface, None, None, bytes(256), D3DFMT_A8R8G8B8, 32, None, nothing, how),
    ):
        surface.LockRect().pBits[:256] = b"\7" * 256
        surface.UnlockRect()
        with refused("pSrcRect is empty", code=E_FAIL):
            load_nothing(D3DX_DEFAULT)
        load_nothing(D3DX_FILTER_NONE)
        assert not surface_to_array(surface).any()
    kinds = D3DXIFF_BMP, D3DXIFF_DDS, D3DXIFF_PNG, D3DXIFF_JPG
    files = [D3DXSaveSurfaceToFileInMemory(kind, surface, None, nothing) for kind in kinds]
    assert [(bytes(file[:2]), len(file)) for file in files] == [(b"BM", 56), (b"DD", 128), (b"", 0), (b"", 0)]
    assert len(tolerated) == 6


def test_other_empty_things(device):
    surface, nothing = device.CreateOffscreenPlainSurface(8, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM), (3, 3, 3, 3)
    target = device.GetRenderTarget(0)
    assert D3DXLoadSurfaceFromSurface(surface, None, nothing, target, None, nothing, D3DX_DEFAULT) == D3D_OK
    volume = device.CreateVolumeTexture(2, 2, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED).GetVolumeLevel(0)
    with refused("pSrcBox is empty"):
        D3DXLoadVolumeFromVolume(volume, None, None, volume, None, (1,) * 6, D3DX_FILTER_NONE)
    helper = D3DXCreateRenderToSurface(device, 0, 0, D3DFMT_UNKNOWN)
    assert helper.GetDesc() == D3DXRTS_DESC()
    with refused("this object draws 0x0"):
        helper.BeginScene(target)


def test_each_object_answers_to_its_own_interfaces_alone(device):
    objects = {
        "Buffer": D3DXCreateBuffer(4), "Sprite": D3DXCreateSprite(device), "Line": D3DXCreateLine(device),
        "MatrixStack": D3DXCreateMatrixStack(), "File": D3DXFileCreate(), "EffectPool": D3DXCreateEffectPool(),
        "Mesh": (mesh := D3DXCreateBox(device, 1, 1, 1)[0]), "BaseMesh": mesh,
    }  # fmt: skip
    for name, each in objects.items():
        for riid in (IID_IUnknown, getattr(d3dx, f"IID_ID3DX{name}"), getattr(d3dx, f"ID3DX{name}")):
            assert each.QueryInterface(riid) is each
            assert each.Release() == 1
        with refused(code=E_NOINTERFACE):
            each.QueryInterface(IID_ID3DXFont)
