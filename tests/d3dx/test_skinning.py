"""``ID3DXSkinInfo``, and one character drawn in all four ways."""

import numpy as np
import pytest
from animated_files import *
from d3dx_pictures import drawn
from drawing import refused
from mesh_arrays import faces_of, make_mesh, subsets_of, triangles_of, vertices_of

from d3d2gl import *
from d3d2gl.d3dx import *

LIT = D3DFVF_XYZ | D3DFVF_NORMAL
# Blends two of the palette's 4x3 matrices, which start at c8, and lights the vertex from -z. c0 is the colour.
SKINNING_SHADER = b"""vs_2_0
    def c1, 3, 1, 0, -1
    dcl_position v0
    dcl_blendweight v1
    dcl_blendindices v2
    dcl_normal v3
    mul r0, v2, c1.x
    mova a0.xy, r0
    m4x3 r1.xyz, v0, c8[a0.x]
    m4x3 r2.xyz, v0, c8[a0.y]
    lrp r3.xyz, v1.x, r1, r2
    mov oPos.xy, r3
    mov oPos.zw, c1.xxzy
    m3x3 r1.xyz, v3, c8[a0.x]
    m3x3 r2.xyz, v3, c8[a0.y]
    lrp r3.xyz, v1.x, r1, r2
    dp3 r3.x, r3, c2
    mul oD0, r3.x, c0
"""
TO_LIGHT = 0.8, 0.0, -0.6


def in_software(device, container, bones):
    mesh = container.MeshData.pMesh.CloneMeshFVF(D3DXMESH_MANAGED, LIT, device)
    container.pSkinInfo.UpdateSkinnedMesh(bones, None, vertices_of(mesh), mesh.LockVertexBuffer(0))
    mesh.UnlockVertexBuffer()
    for subset, material in enumerate(container.pMaterials):
        device.SetMaterial(material.MatD3D)
        mesh.DrawSubset(subset)


def with_blending(device, container, bones):
    *_, table, mesh = container.pSkinInfo.ConvertToBlendedMesh(container.MeshData.pMesh, 0, container.pAdjacency)
    for index, combination in enumerate(table):
        used = [each for each in combination.BoneId if each != UNUSED32]
        for place, each in enumerate(used):
            device.SetTransform(D3DTS_WORLDMATRIX(place), bones[each])
        device.SetRenderState(D3DRS_VERTEXBLEND, len(used) - 1)
        device.SetMaterial(container.pMaterials[combination.AttribId].MatD3D)
        mesh.DrawSubset(index)


def palettes(container, bones):
    """Draws each combination after the caller has set it up. The palette is too small for all the bones."""
    *_, most, count, table, mesh = container.pSkinInfo.ConvertToIndexedBlendedMesh(container.MeshData.pMesh, 0, 3, None)
    assert most == 2 and count > container.NumMaterials
    for index, combination in enumerate(table):
        yield (
            bones[[each for each in combination.BoneId if each != UNUSED32]],
            container.pMaterials[combination.AttribId].MatD3D,
        )
        mesh.DrawSubset(index)


def with_indexed_blending(device, container, bones):
    device.SetRenderState(D3DRS_INDEXEDVERTEXBLENDENABLE, True)
    device.SetRenderState(D3DRS_VERTEXBLEND, D3DVBF_1WEIGHTS)
    for palette, material in palettes(container, bones):
        for place, matrix in enumerate(palette):
            device.SetTransform(D3DTS_WORLDMATRIX(place), matrix)
        device.SetMaterial(material)


def with_a_vertex_shader(device, container, bones):
    device.SetVertexShader(
        device.CreateVertexShader(D3DXAssembleShader(SKINNING_SHADER, len(SKINNING_SHADER), None, None, 0)[0])
    )
    device.SetVertexShaderConstantF(2, (*TO_LIGHT, 0), 1)
    for palette, material in palettes(container, bones):
        device.SetVertexShaderConstantF(8, palette.transpose(0, 2, 1)[:, :3].copy(), 3 * len(palette))
        device.SetVertexShaderConstantF(0, material.Diffuse, 1)


def test_four_ways_draw_one_picture(device):
    root, controller = load(device, tail())
    controller.AdvanceTime(0.6, None)
    container = root.pFrameFirstChild.pMeshContainer
    bones = bone_matrices(root, container.pSkinInfo)
    device.SetLight(0, D3DLIGHT9(D3DLIGHT_DIRECTIONAL, (1, 1, 1, 1), Direction=tuple(np.negative(TO_LIGHT))))
    device.LightEnable(0, True)
    ways = in_software, with_blending, with_indexed_blending, with_a_vertex_shader
    first, *others = (drawn(device, lambda way=way: way(device, container, bones)).astype(int) for way in ways)
    for picture in others:
        assert (abs(picture - first) > 2).any(2).sum() <= 2  # A pixel may lie on an edge.

    # The picture is the curled strip, which turns away from the light.
    columns, rows = (np.rint(32 + posed_triangles(root, container).mean(1)[:, :2] * (32, -32)).astype(int)).T
    brightness = first[rows, columns].max(1)
    assert brightness.min() > 0 and columns.min() < 12 and np.ptp(brightness) > 80


def random_skin(device, bones, most, vertices=60, faces=80):
    generator = np.random.default_rng(bones)
    weights = np.zeros((vertices, bones))
    for row in weights:
        chosen = generator.choice(bones, generator.integers(1, most + 1), replace=False)
        row[chosen] = generator.dirichlet(np.full(len(chosen), 9))
    triangles = [generator.choice(vertices, 3, replace=False) for _ in range(faces)]
    mesh = make_mesh(device, generator.random((vertices, 6)), triangles, generator.integers(0, 3, faces), LIT)
    skin = D3DXCreateSkinInfoFVF(vertices, LIT, bones)
    for index, column in enumerate(weights.T):
        skin.SetBoneInfluence(index, len(used := np.flatnonzero(column)), used, column[used])
    return mesh, skin, weights


def weights_of(skin, vertices):
    weights = np.zeros((vertices, skin.GetNumBones()))
    for index in range(skin.GetNumBones()):
        used, values = skin.GetBoneInfluence(index)
        weights[used, index] = values
    return weights


def test_software_skinning_is_the_weighted_sum(device):
    mesh, skin, weights = random_skin(device, bones=30, most=6, vertices=2500)
    matrices, for_normals = np.random.default_rng(2).random((2, 30, 4, 4))
    source, target = vertices_of(mesh), np.zeros((2500, 6), "f4")
    skin.UpdateSkinnedMesh([D3DXMATRIX(each) for each in matrices], for_normals, source, target)
    positions = np.einsum("vb,vi,bij->vj", weights, np.insert(source[:, :3], 3, 1, axis=1), matrices[..., :3])
    normals = np.einsum("vb,vi,bij->vj", weights, source[:, 3:], for_normals[:, :3, :3])
    np.testing.assert_allclose(target, np.c_[positions, normals], atol=1e-5)
    assert skin.GetMaxVertexInfluences() == 6
    assert skin.GetMaxFaceInfluences(mesh.GetIndexBuffer(), 80) == weights[faces_of(mesh)].any(1).sum(1).max()


def test_other_elements_and_types():
    vertex = np.dtype([("position", "3f4"), ("colour", "u4"), ("tangent", "4f2"), ("second", "3f4")])
    layout = [
        (0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0), (12, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0),
        (16, D3DDECLTYPE_FLOAT16_4, 0, D3DDECLUSAGE_TANGENT, 0), (24, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 1),
    ]  # fmt: skip
    skin = D3DXCreateSkinInfo(1, [*(D3DVERTEXELEMENT9(0, *fields) for fields in layout), D3DDECL_END()], 1)
    skin.SetBoneInfluence(0, 1, [0], [1.0])
    source, target = np.array([((1, 0, 0), 0x12345678, (1, 0, 0, -1), (5, 1, 0))], vertex), np.zeros(1, vertex)
    skin.UpdateSkinnedMesh(turned(np.pi / 2) @ moved(5), None, source, target)
    assert np.hstack(target[0].tolist()) == pytest.approx([5, 1, 0, 0x12345678, 0, 1, 0, -1, 1, 0, 0], abs=1e-6)
    with refused("pVerticesDst holds 8 bytes"):
        skin.UpdateSkinnedMesh(moved(), None, source, bytearray(8))


@pytest.mark.parametrize("palette", [None, 12, 300])
def test_conversion_keeps_faces_and_weights(device, palette):
    mesh, skin, weights = random_skin(device, *((30, 4) if palette else (4, 3)))
    adjacency = mesh.GenerateAdjacency(0)
    convert, size = (skin.ConvertToIndexedBlendedMesh, [palette]) if palette else (skin.ConvertToBlendedMesh, [])
    new_adjacency, old_faces, old_vertices, most, count, table, out = convert(
        mesh, D3DXMESH_SYSTEMMEM, *size, adjacency
    )
    old_vertices = np.frombuffer(old_vertices, "u4")
    assert (most, count, out.GetOptions()) == (4, len(table), D3DXMESH_SYSTEMMEM)
    assert out.GetFVF() == D3DFVF_NORMAL | (D3DFVF_XYZB4 | D3DFVF_LASTBETA_UBYTE4 if palette else D3DFVF_XYZB3)
    assert (old_vertices[faces_of(out)] == faces_of(mesh)[old_faces]).all()
    assert (triangles_of(out) == triangles_of(mesh)[old_faces]).all()
    assert [table[index].AttribId for index in subsets_of(out)] == subsets_of(mesh)[old_faces].tolist()
    assert {len(combination.BoneId) for combination in table} == {palette or 4} and (count == 3) == (palette != 12)
    joined = new_adjacency != UNUSED32
    assert (old_faces[new_adjacency[joined]] == adjacency.reshape(-1, 3)[old_faces].ravel()[joined]).all()
    recovered = D3DXCreateSkinInfoFromBlendedMesh(out, skin.GetNumBones(), table)
    np.testing.assert_allclose(weights_of(recovered, len(old_vertices)), weights[old_vertices], atol=1e-6)


def test_a_face_with_too_many_bones_loses_its_weakest_without_a_crack(device):
    mesh, skin, weights = random_skin(device, bones=12, most=6)
    _, _, old_vertices, most, _, table, out = skin.ConvertToBlendedMesh(mesh, 0, None)
    old_vertices = np.frombuffer(old_vertices, "u4")
    kept = weights_of(D3DXCreateSkinInfoFromBlendedMesh(out, 12, table), len(old_vertices))
    assert most == 4 and kept.sum(1) == pytest.approx(1)
    assert (kept.argmax(1) == weights[old_vertices].argmax(1)).all()
    for vertex in range(len(weights)):
        assert np.ptp(kept[old_vertices == vertex], axis=0).max() < 1e-6 if vertex in old_vertices else True
    with refused("paletteSize is 5", code=D3DXERR_TOOMANYINFLUENCES):
        skin.ConvertToIndexedBlendedMesh(mesh, 0, 5, None)


def test_rigid_parts_need_no_weights(device):
    skin = (container := load(device, f"Mesh {{ {TRIANGLE} {bone('A', {0: 1, 1: 1})} }}")[0].pMeshContainer).pSkinInfo
    plain = skin.ConvertToBlendedMesh(container.MeshData.pMesh, 0, 0)
    indexed = skin.ConvertToIndexedBlendedMesh(container.MeshData.pMesh, 0, 2, 0)
    assert (plain[3], plain[5][0].BoneId, plain[6].GetFVF()) == (1, [0], D3DFVF_XYZ)
    assert (indexed[3], indexed[5][0].BoneId, indexed[6].GetFVF()) == (
        1,
        [0, UNUSED32],
        D3DFVF_XYZB1 | D3DFVF_LASTBETA_UBYTE4,
    )


def test_remapping_follows_an_optimised_mesh(device):
    mesh, skin, weights = random_skin(device, bones=5, most=3)
    old_vertices = mesh.OptimizeInplace(D3DXMESHOPT_ATTRSORT | D3DXMESHOPT_COMPACT, None)[2]
    with refused("Remap tells the skin"):
        skin.ConvertToBlendedMesh(mesh, 0, None)
    skin.Remap(count := mesh.GetNumVertices(), old_vertices)
    np.testing.assert_allclose(weights_of(skin, count), weights[np.frombuffer(old_vertices, "u4")[:count]], atol=1e-7)


def test_edits_take_effect_and_leave_a_clone_alone():
    skin = D3DXCreateSkinInfoFVF(2, D3DFVF_XYZ, 2)
    (
        skin.SetBoneInfluence(0, 2, [1, 0], [0.75, 1]),
        skin.SetBoneInfluence(1, 1, [1], [0.25]),
        skin.SetBoneName(1, b"toe"),
    )
    clone = skin.Clone()

    def places(of):
        of.UpdateSkinnedMesh([moved(4), moved(8)], None, vertices := np.zeros((2, 3), "f4"), vertices)
        return vertices[:, 0].tolist()

    assert (places(skin), skin.FindBoneVertexInfluenceIndex(0, 0), skin.GetBoneVertexInfluence(0, 0)) == (
        [4, 5],
        1,
        (0.75, 1),
    )
    skin.SetBoneVertexInfluence(0, 0, 0.5), skin.SetBoneOffsetMatrix(1, moved(3)), skin.SetBoneName(1, "heel")
    assert places(skin) == [4, 4]
    skin.SetMinBoneInfluence(0.3)
    assert (places(skin), skin.GetMaxVertexInfluences(), skin.GetBoneOffsetMatrix(1)._41) == ([4, 2], 2, 3)
    assert (places(clone), clone.GetBoneName(1), clone.GetBoneOffsetMatrix(1)._41) == ([4, 5], "toe", 0)
    assert (skin.GetBoneName(2), skin.GetBoneOffsetMatrix(2), skin.GetNumBoneInfluences(2)) == (None, None, 0)
    with refused("the skin has 2 vertices"):
        skin.SetBoneInfluence(0, 1, [2], [1.0])
    with refused(code=D3DERR_NOTFOUND):
        skin.FindBoneVertexInfluenceIndex(1, 0)


def test_a_port_that_keeps_pointers_to_its_bones_matrices(device):
    """The SDK's SkinnedMesh takes the pointers once, after loading, and from then on only writes through them."""

    class Allocator(ID3DXAllocateHierarchy):
        def CreateFrame(self, name):
            made = D3DXFRAME(name)
            made.combined = D3DXMATRIXA16()
            D3DXMatrixIdentity(made.TransformationMatrix)
            D3DXMatrixIdentity(made.combined)
            return made

    def update(first, parent):
        while first:
            D3DXMatrixMultiply(first.combined, first.TransformationMatrix, parent)
            update(first.pFrameFirstChild, first.combined)
            first = first.pFrameSibling

    root, controller = load(device, tail(), Allocator())
    container = D3DXFrameFind(root, "Body").pMeshContainer
    skin, mesh, count = container.pSkinInfo, container.MeshData.pMesh, container.pSkinInfo.GetNumBones()
    pointers = [D3DXFrameFind(root, skin.GetBoneName(bone)).combined for bone in range(count)]
    offsets, matrices, world = (D3DXMATRIX * count)(), (D3DXMATRIXA16 * count)(), D3DXMATRIXA16()
    for bone in range(count):
        offsets[bone] = skin.GetBoneOffsetMatrix(bone)
    for _ in range(2):
        controller.AdvanceTime(0.4, None)
        update(root, D3DXMatrixIdentity(world))
        for bone in range(count):
            D3DXMatrixMultiply(matrices[bone], offsets[bone], pointers[bone])
        skin.UpdateSkinnedMesh(matrices, None, vertices_of(mesh), posed := np.empty_like(vertices_of(mesh)))
        np.testing.assert_allclose(posed[:, :3][faces_of(mesh)], posed_triangles(root, container), atol=1e-5)


def test_a_skin_follows_a_new_layout_and_its_clone_keeps_the_least_weight():
    skin, bones = D3DXCreateSkinInfoFVF(2, D3DFVF_XYZ, 2), np.array([moved(8), moved(y=8)], "f4")
    skin.SetBoneInfluence(0, 2, [0, 1], [1, 0.75]), skin.SetBoneInfluence(1, 1, [1], [0.25])
    skin.SetMinBoneInfluence(0.5)
    skin.UpdateSkinnedMesh(bones, None, narrow := np.zeros((2, 3), "f4"), narrow)
    skin.SetFVF(D3DFVF_XYZ | D3DFVF_TEX1)
    for each in (skin, skin.Clone()):
        each.UpdateSkinnedMesh(bones, None, wide := np.zeros((2, 5), "f4"), wide)
        assert wide[:, :3].tolist() == narrow.tolist() == [[8, 0, 0], [6, 0, 0]]
