"""The built-in shapes, by their counts, sizes and volumes."""

import math

import numpy as np
import pytest
from mesh_arrays import faces_of, triangles_of, vertices_of
from pytest import approx
from shared_material import SHARED, needs_shared

from d3d2gl import *
from d3d2gl.d3dx import *


@pytest.mark.parametrize(
    ("create", "values", "vertices", "faces", "reach", "volume"),
    [
        (D3DXCreateBox, (1, 2, 3), 24, 12, (0.5, 1, 1.5), 6),
        (D3DXCreateSphere, (2, 64, 32), 2 + 64 * 31, 2 * 64 * 31, (2, 2, 2), 4 / 3 * math.pi * 8),
        (D3DXCreateCylinder, (2, 1, 3, 64, 2), 2 + 64 * 5, 2 * 64 * 3, (2, 2, 1.5), math.pi * 7),
        (D3DXCreateTorus, (1, 3, 48, 64), 48 * 64, 2 * 48 * 64, (4, 4, 1), 2 * math.pi**2 * 3),
    ],
)
def test_solids_are_closed_and_face_outwards(device, create, values, vertices, faces, reach, volume):
    mesh, adjacency = create(device, *values)
    assert (mesh.GetNumVertices(), mesh.GetNumFaces()) == (vertices, faces)
    assert (mesh.GetFVF(), mesh.GetOptions()) == (D3DFVF_XYZ | D3DFVF_NORMAL, D3DXMESH_MANAGED)
    assert mesh.GetAttributeTable() == ([D3DXATTRIBUTERANGE(0, 0, faces, 0, vertices)], 1)
    data, (a, b, c) = vertices_of(mesh), triangles_of(mesh).swapaxes(0, 1)
    assert [*data[:, :3].max(0), *-data[:, :3].min(0)] == approx(reach * 2)
    assert (np.cross(a, b) * c).sum() / 6 == approx(volume, rel=0.01)
    assert np.frombuffer(adjacency, "u4").max() == faces - 1
    flat = np.cross(b - a, c - a)
    cosines = (data[:, 3:][faces_of(mesh)] * flat[:, None]).sum(2) / np.linalg.norm(flat, axis=1, keepdims=True)
    assert 0.99 < cosines.min() and cosines.max() < 1.0001


def test_polygon(device):
    mesh, adjacency = D3DXCreatePolygon(device, math.sqrt(2), 4)
    corners = [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1)]
    np.testing.assert_allclose(vertices_of(mesh), [(x, y, 0, 0, 0, 1) for x, y in corners], atol=1e-6)
    assert faces_of(mesh).tolist() == [[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]]
    assert np.frombuffer(adjacency, "u4")[:3].tolist() == [3, UNUSED32, 1]


def test_faces_come_in_the_order_of_wines(device):
    assert faces_of(D3DXCreateSphere(device, 2, 5, 4)[0])[[0, 5, 6, 29]].ravel().tolist() == [
        0, 2, 1, 1, 2, 6, 2, 7, 6, 15, 11, 16,
    ]  # fmt: skip
    assert faces_of(D3DXCreateCylinder(device, 2, 1, 3, 5, 2)[0])[[0, 6, 29]].tolist() == [
        [0, 1, 2],
        [7, 11, 12],
        [25, 26, 21],
    ]
    assert faces_of(D3DXCreateTorus(device, 1, 3, 4, 5)[0])[[0, 39]].tolist() == [[0, 1, 4], [3, 16, 0]]


def test_teapot_has_the_counts_of_d3dx_and_a_body_of_radius_one(device):
    mesh, _adjacency = D3DXCreateTeapot(device)
    assert (mesh.GetNumVertices(), mesh.GetNumFaces()) == (1178, 2256)
    assert np.ptp(vertices_of(mesh)[:, 1:3], axis=0) == approx([3.15 / 2, 2])


@needs_shared
def test_teapot_is_the_one_that_the_sdk_saved(device):
    ours = vertices_of(D3DXCreateTeapot(device)[0])
    theirs = vertices_of(D3DXLoadMeshFromX(SHARED / "assets/meshes/teapot.x", D3DXMESH_MANAGED, device)[4])
    nearest = theirs[np.linalg.norm(ours[:, None] * [9, 9, 9, 1, 1, 1] - theirs * [9, 9, 9, 1, 1, 1], axis=2).argmin(1)]
    assert np.percentile(np.abs(ours - nearest)[:, :3], 98) < 0.001
    assert np.percentile((ours * nearest)[:, 3:].sum(1), 2) > 0.98


def test_a_large_shape_has_32_bit_indices(device):
    mesh, _adjacency = D3DXCreateSphere(device, 1, 257, 257)
    assert faces_of(mesh).max() == 257 * 256 + 1


@pytest.mark.parametrize(
    ("create", "values", "cause"),
    [(D3DXCreateBox, (1, -1, 1), "Height is -1"), (D3DXCreateSphere, (1, 1, 8), "Slices is 1"),
     (D3DXCreateCylinder, (1, 1, 1, 8, 0), "Stacks is 0"), (D3DXCreatePolygon, (1, 2), "Sides is 2"),
     (D3DXCreateTorus, (1, 2, 10**6, 10**6), "Sides times Rings is past the limit")],
)  # fmt: skip
def test_bad_measures_are_named(device, create, values, cause):
    with pytest.raises(D3DError, match=f"{create.__name__}: {cause}") as raised:
        create(device, *values)
    assert raised.value.hresult == D3DERR_INVALIDCALL
