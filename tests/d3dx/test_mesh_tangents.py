"""Tangent frames, on surfaces whose frames are known."""

import numpy as np
import pytest
from mesh_arrays import faces_of, make_mesh, triangles_of, vertices_of
from numpy.testing import assert_allclose

from d3d2gl import *
from d3d2gl.d3dx import *

TANGENT, BINORMAL, NORMAL = (D3DDECLUSAGE_TANGENT, 0), (D3DDECLUSAGE_BINORMAL, 0), (D3DDECLUSAGE_NORMAL, 0)
TEXTURE, NOTHING = (D3DDECLUSAGE_TEXCOORD, 0), (D3DX_DEFAULT, 0)
FVF = D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1
LAYOUT = [
    *D3DXDeclaratorFromFVF(FVF)[:-1],
    D3DVERTEXELEMENT9(0, 32, D3DDECLTYPE_FLOAT3, 0, *TANGENT),
    D3DVERTEXELEMENT9(0, 44, D3DDECLTYPE_FLOAT3, 0, *BINORMAL),
    D3DDECL_END(),
]
X, Y, Z = np.eye(3)


def surface(device, rows, faces):
    return make_mesh(device, rows, faces, fvf=FVF).CloneMesh(D3DXMESH_MANAGED, LAYOUT, device)


def wall(device, us=(0, 0.2, 0.4), skew=0.0, depth=0):
    """Two unit squares side by side that face -z. v grows downwards, by half a unit."""
    rows = [(x, y, depth * (x == 1), 0, 0, -1, us[x] + skew * y, -y / 2) for x in range(3) for y in (0, 1)]
    return surface(device, rows, [(0, 1, 2), (2, 1, 3), (2, 3, 4), (4, 3, 5)])


def frames(mesh, options=0, thresholds=(0.01, 0.25, 0.01), adjacency=None):
    """The new mesh, and the normal, tangent and binormal at each corner."""
    result, remap = D3DXComputeTangentFrameEx(
        mesh, *TEXTURE, *TANGENT, *BINORMAL, *NORMAL, options, adjacency, *thresholds
    )
    result = result or mesh
    assert (vertices_of(mesh)[np.frombuffer(remap, "u4"), :3] == vertices_of(result)[:, :3]).all()
    assert (triangles_of(result) == triangles_of(mesh)).all()
    return result, vertices_of(result)[faces_of(result).ravel()][:, np.r_[3:6, 8:14]].reshape(-1, 3, 3)


def check(got, wanted):
    assert_allclose(got, np.broadcast_to(wanted, got.shape), atol=1e-5)


def test_the_frame_follows_the_texture(device):
    check(frames(wall(device))[1], [-Z, X, -Y])
    check(frames(wall(device), D3DXTANGENT_DONT_NORMALIZE_PARTIALS)[1], [-Z, 5 * X, -2 * Y])
    check(frames(wall(device, (0.8, 0, 0.2)), D3DXTANGENT_WRAP_U | D3DXTANGENT_GENERATE_IN_PLACE)[1], [-Z, X, -Y])
    check(frames(wall(device), D3DXTANGENT_CALCULATE_NORMALS | D3DXTANGENT_WIND_CW)[1], [Z, X, -Y])


@pytest.mark.parametrize(
    ("option", "u", "v"),
    [(D3DXTANGENT_DONT_ORTHOGONALIZE, 45, -90), (D3DXTANGENT_ORTHOGONALIZE_FROM_U, 45, -45),
     (D3DXTANGENT_ORTHOGONALIZE_FROM_V, 0, -90), (0, 22.5, -67.5)],
)  # fmt: skip
def test_a_skewed_texture_is_squared_as_asked(device, option, u, v):
    wanted = [(np.cos(angle), np.sin(angle), 0) for angle in np.radians([u, v])]
    check(frames(wall(device, skew=0.2), option)[1][:, 1:], wanted)


@pytest.mark.parametrize(
    ("option", "weights"),
    [(0, (np.pi / 2, np.pi / 4)), (D3DXTANGENT_WEIGHT_EQUAL, (1, 1)), (D3DXTANGENT_WEIGHT_BY_AREA, (1, 3))],
)
def test_faces_are_weighted_as_asked(device, option, weights):
    points = [(0, 0, 0), (0, 1, 0), (1, 0, 0), (0, 3, 3)]
    mesh = surface(device, [(*point, 0, 0, 0, 0, 0) for point in points], [(0, 1, 2), (1, 0, 3)])
    normal = frames(mesh, option | D3DXTANGENT_CALCULATE_NORMALS, (-1.01, -0.01, -1.01))[1][0, 0]
    check(normal, -np.array([weights[1], 0, weights[0]]) / np.hypot(*weights))


def test_a_mirror_splits_vertices_and_so_cannot_be_done_in_place(device):
    mesh = wall(device, (0, 0.5, 0))
    result, corners = frames(mesh)
    assert result.GetNumVertices() == 8
    check(corners[:6], [-Z, X, -Y])
    check(corners[6:], [-Z, -X, -Y])
    with pytest.raises(D3DError, match="need 2 more vertices"):
        D3DXComputeTangentFrame(mesh, 0)
    assert not vertices_of(mesh)[:, 8:].any()


def test_a_crease_is_split_by_the_threshold_for_normals(device):
    counts = [
        frames(wall(device, depth=1), D3DXTANGENT_CALCULATE_NORMALS, (-1.01, -0.01, limit))[0].GetNumVertices()
        for limit in (-0.1, 0.1)
    ]
    assert counts == [6, 8]


def test_each_face_at_a_pole_gets_its_own_vertex(device):
    angles = np.linspace(0, 2 * np.pi, 9)
    rim = [(np.cos(angle), np.sin(angle), 0, 0, 0, 1, angle / 50, 1) for angle in angles]
    mesh = surface(device, [(0, 0, 0, 0, 0, 1, 0, 0), *rim], [(0, n, n + 1) for n in range(1, 9)])
    assert [frames(mesh, 0, (-1.01, limit, -1.01))[0].GetNumVertices() for limit in (-0.01, 0.25)] == [10, 17]


def test_adjacency_smooths_over_repeated_vertices(device):
    box, adjacency = D3DXCreateBox(device, 2, 2, 2)
    options = D3DXTANGENT_CALCULATE_NORMALS | D3DXTANGENT_GENERATE_IN_PLACE
    D3DXComputeTangentFrameEx(box, *NOTHING, *NOTHING, *NOTHING, *NORMAL, options, adjacency, -1.01, -0.01, -1.01)
    check(vertices_of(box)[:, 3:], vertices_of(box)[:, :3] / np.sqrt(3))


def test_without_a_mapping_there_is_still_a_frame(device):
    corners = frames(D3DXCreateTeapot(device)[0].CloneMesh(D3DXMESH_MANAGED, LAYOUT, device))[1]
    check(corners @ corners.transpose(0, 2, 1), np.eye(3))


def test_the_older_functions_put_u_into_the_binormal(device):
    for compute, values in ((D3DXComputeTangentFrame, (0,)), (D3DXComputeTangent, (0, 0, 0, 0, 0))):
        compute(mesh := wall(device), *values)
        check(vertices_of(mesh)[:, 8:], [*-Y, *X])
    mesh = wall(device).CloneMesh(D3DXMESH_MANAGED, [*LAYOUT[:4], D3DDECL_END()], device)
    D3DXComputeTangent(mesh, 0, 0, 0, 0, None)
    check(vertices_of(mesh)[:, 8:], -Y)


def test_bad_calls_are_named(device):
    with pytest.raises(D3DError, match="no such tangent and no such binormal"):
        D3DXComputeTangent(D3DXCreateBox(device, 1, 1, 1)[0], 0, 0, 0, 0, None)
    with pytest.raises(D3DError, match="for the texture coordinates; clone it"):
        D3DXComputeTangent(wall(device), 1, 0, 0, 0, None)
    with pytest.raises(D3DError, match="exclude each other"):
        frames(wall(device), D3DXTANGENT_WEIGHT_EQUAL | D3DXTANGENT_WEIGHT_BY_AREA)
