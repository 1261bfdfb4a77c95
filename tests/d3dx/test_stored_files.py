"""Files that release 0.2.0 wrote, in formats of its own, keep their meaning. They must never be written again."""

import io
from pathlib import Path

import numpy as np
import pytest
from mesh_arrays import subsets_of, triangles_of, vertices_of, volume_of

from d3d2gl import *
from d3d2gl.d3dx import *

STORED = Path(__file__).with_name("stored")


def test_keys_1():
    """``Compress`` of a set in which the hip grows, follows a parabola and turns about z, with w kept above 0."""
    data = (STORED / "0.2.0.keys").read_bytes()
    made = D3DXCreateCompressedAnimationSet("old", 10, D3DXPLAY_ONCE, data, 0, None)
    assert data.startswith(b"d3d2gl keys 1") and made.GetPeriod() == 2
    assert [made.GetAnimationNameByIndex(index) for index in range(made.GetNumAnimations())] == ["hip", "尾"]
    for time in np.linspace(0, 2, 21):
        scale, rotation, translation = made.GetSRT(time, 0)
        assert [*scale, *translation] == pytest.approx([1 + time, 1, 2, time * time, -time, 3], abs=0.02)
        assert abs(D3DXQuaternionDot(rotation, (0, 0, np.sin(time), np.cos(time)))) > 0.9999
    assert made.GetSRT(1, 1) == ((1, 1, 1), (0, 0, 0, 1), (0, 0, 0))


def test_pmesh_1(device):
    """``Save`` of a sphere of radius 2 with 6 slices and 4 stacks, whose last 18 faces are subset 1."""
    stream = io.BytesIO((STORED / "0.2.0.pmesh").read_bytes())
    materials, effects, count, mesh = D3DXCreatePMeshFromStream(stream, D3DXMESH_MANAGED, device)
    assert stream.getvalue().startswith(b"d3d2gl pmesh 1") and not stream.read()
    assert (count, [(each.MatD3D.Power, each.pTextureFilename) for each in materials]) == (
        2,
        [(8, "木.png"), (0, None)],
    )
    assert effects[0] == D3DXEFFECTINSTANCE("a.fx", [D3DXEFFECTDEFAULT("n", D3DXEDT_DWORD, b"\7\0\0\0")])
    sphere = D3DXCreateSphere(device, 2, 6, 4)[0]
    mesh.SetNumFaces(36)
    finest = mesh.CloneMeshFVF(D3DXMESH_MANAGED, mesh.GetFVF(), device)
    for subset, original in enumerate(np.split(triangles_of(sphere), 2)):
        centres = triangles_of(finest)[subsets_of(finest) == subset].mean(1), original.mean(1)
        assert sorted(centres[0].round(3).tolist()) == sorted(centres[1].round(3).tolist())
    assert vertices_of(finest)[:, 3:] == pytest.approx(vertices_of(finest)[:, :3] / 2, abs=1e-6)
    levels = []
    for faces in (30, 20, 0):
        mesh.SetNumFaces(faces)
        levels.append((mesh.GetNumFaces(), round(volume_of(mesh), 3)))
    assert levels == [(30, 21.922), (20, 15.951), (10, 7.348)]  # As 0.2.0 read them back
