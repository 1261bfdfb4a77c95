"""Meshes, media, the array, and the package as a whole."""

import ast
import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from drawing import pixel
from PIL import Image
from shared_material import load_script, shared_path

from d3d2gl import *
from d3d2gl import dxut
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

PACKAGE = Path(dxut.__file__).parent
# A translucent red square, listed first, over an opaque one with a texture. A third material's file is missing.
SQUARES = r"""xof 0303txt 0032
Mesh {
    4; -1;1;0;, 1;1;0;, 1;-1;0;, -1;-1;0;; 3; 4;0,1,2,3;, 4;0,1,2,3;, 3;0,2,1;;
    MeshTextureCoords { 4; 0;0;, 1;0;, 1;1;, 0;1;; }
    MeshMaterialList { 3; 3; 0, 1, 2;;
        Material { 0;0;0;0.5;; 0; 0;0;0;; 1;0;0;; }
        Material { 0;0;0;1;; 0; 0;0;0;; 1;1;1;; TextureFilename { "Maps\\GREEN.png"; } }
        Material { 0;0;0;1;; 0; 0;0;0;; 0;0;0;; TextureFilename { "missing.png"; } } }
}
"""
EFFECT = """texture map; float4 glow, paint; sampler S = sampler_state { Texture = <map>; };
float4 Main(float2 uv : TEXCOORD0) : COLOR { return float4(paint.a < 1 ? glow.rgb : tex2D(S, uv).rgb, paint.a); }
technique { pass { PixelShader = compile ps_2_0 Main(); } }"""


@pytest.fixture
def mesh(device, tmp_path, monkeypatch, capsys):
    (tmp_path / "Media/Models/maps").mkdir(parents=True)
    (tmp_path / "Media/Models/squares.x").write_text(SQUARES)
    Image.new("RGB", (2, 2), "lime").save(tmp_path / "Media/Models/maps/green.png")
    monkeypatch.chdir(tmp_path)
    mesh = CDXUTXFileMesh()
    mesh.Create(device, r"models\Squares.X")
    assert "missing.png" in capsys.readouterr().err
    yield mesh
    mesh.Destroy()


@pytest.mark.parametrize("uses_effect", [False, True])
def test_a_mesh_draws_its_opaque_subsets_first(device, mesh, uses_effect):
    target = (
        (D3DXCreateEffect(device, EFFECT)[0], "map", "paint", None, None, "glow", None) if uses_effect else [device]
    )
    device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)
    device.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA)
    device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA)
    for flags, colour in ((), (128, 128, 0)), ((True, False), (0, 255, 0)), ((False, True), (128, 0, 128)):
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF0000FF, 1.0, 0)
        device.BeginScene()
        mesh.Render(*target, *flags)
        device.EndScene()
        assert [*pixel(device).to_bytes(4)[1:]] == pytest.approx(colour, abs=1)


def test_a_mesh_without_its_materials_uses_the_devices(device, mesh):
    mesh.UseMeshMaterials(False)
    device.SetMaterial(D3DMATERIAL9(Emissive=(0, 0, 1, 1)))
    device.BeginScene()
    mesh.Render(device)
    device.EndScene()
    assert pixel(device) & 0xFFFFFF == 0xFF
    with pytest.raises(D3DError, match="call Create first"):
        CDXUTXFileMesh().Render(device)


def test_an_event_lasts_for_its_block():
    with CDXUTPerfEventGenerator(DXUT_PERFEVENTCOLOR, "Outer"):
        assert DXUT_BeginPerfEvent(0, "Inner") == DXUT_EndPerfEvent() == 1
    assert DXUT_BeginPerfEvent(0, "Next") == DXUT_EndPerfEvent() == 0


def test_a_mesh_gives_back_all_that_it_holds(device, mesh):
    mesh.Destroy()
    before = device.AddRef()
    mesh.Create(device, "models/squares.x")
    held = [*mesh.m_pTextures, mesh.m_pMesh, mesh.m_pVB, mesh.m_pIB, mesh.m_pDecl]  # Or they would be collected.
    mesh.SetFVF(device, D3DFVF_XYZ | D3DFVF_NORMAL)
    held += mesh.m_pMesh, mesh.m_pVB, mesh.m_pIB, mesh.m_pDecl
    mesh.InvalidateDeviceObjects()
    mesh.RestoreDeviceObjects(device)
    assert mesh.m_pVB.GetDesc().Size == 24 * mesh.m_dwNumVertices
    mesh.Destroy()
    assert device.AddRef() == before + 1 and mesh.GetMesh() is None


def test_a_new_declaration_gets_normals_and_tangents(device, mesh):
    square = CDXUTXFileMesh()
    source = b"xof 0303txt 0032" + re.sub(r"3; 4;0.*;;", "1; 4;0,1,2,3;;", SQUARES[16:].split("MeshMat")[0]).encode()
    *_, plain = D3DXLoadMeshFromXInMemory(source + b"}", len(source) + 1, D3DXMESH_SYSTEMMEM, device)
    square.Create(device, plain, [D3DXMATERIAL()], 1)
    declaration = D3DXDeclaratorFromFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
    declaration = [
        *declaration[:3],
        D3DVERTEXELEMENT9(0, 32, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TANGENT, 0),
        D3DDECL_END(),
    ]
    square.SetVertexDecl(device, declaration)
    vertices = np.frombuffer(square.m_pVB.Lock(0, 0, D3DLOCK_READONLY), "f4").reshape(-1, 11)
    np.testing.assert_allclose(vertices[:, [3, 4, 5, 8, 9, 10]], [(0, 0, -1, 1, 0, 0)] * 4, atol=1e-5)
    assert (square.m_dwBytesPerVertex, square.m_dwNumFaces, mesh.m_dwNumMaterials) == (44, 2, 3)


def test_the_search_for_media(tmp_path, monkeypatch):
    for name in "media/a/one.fx", "a/b/c/d/bin/two.fx", "extra/three.fx", "a/b/c/d/work/two.fx":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr("sys.argv", [str(tmp_path / "a/b/c/d/bin/sample.py")])
    monkeypatch.chdir(tmp_path / "extra")
    assert Path(DXUTFindDXSDKMediaFileCch("two.fx")).parent.name == "bin"
    monkeypatch.chdir(tmp_path / "a/b/c/d/work")
    assert Path(DXUTFindDXSDKMediaFileCch("two.fx")).parent.name == "work"
    assert Path(DXUTFindDXSDKMediaFileCch(MAX_PATH, r"A\ONE.fx")).samefile(tmp_path / "media/a/one.fx")
    with pytest.raises(D3DError, match="three.fx is not in") as caught:
        DXUTFindDXSDKMediaFileCch("three.fx")
    assert caught.value.hresult == DXUTERR_MEDIANOTFOUND
    DXUTSetMediaSearchPath(tmp_path / "extra")
    assert Path(DXUTFindDXSDKMediaFileCch("three.fx")).is_file()


def test_the_growable_array():
    array = CGrowableArray("aba")
    array.Insert(3, "c")
    array.SetAt(1, "d")
    assert (array.IndexOf("a", 1), array.IndexOf("c", 0, 3)) == (2, -1)
    array.Remove(0)
    assert array == ["d", "a", "c"] and array.GetSize() == 3
    for index in -1, 3:
        with pytest.raises(D3DError, match="3 elements"):
            array.GetAt(index)


def test_each_cube_face_looks_along_its_axis():
    for face, ahead in enumerate([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)]):
        view = DXUTGetCubeMapViewMatrix(face)
        assert view[2:12:4] == ahead and view[1:12:4] == ((0, 0, -ahead[1]) if ahead[1] else (0, 1, 0))


def test_traces_name_the_callers_line(capsys):
    assert DXUT_ERR("Lock\n", E_FAIL) == E_FAIL
    DXUTTRACE("%u faces", 3)
    assert re.fullmatch(r".*test_helpers.py\(\d+\): Lock \(E_FAIL\)\n3 faces", capsys.readouterr().err)


def test_only_the_public_api_is_used():
    statements = [node for path in PACKAGE.rglob("*.py") for node in ast.parse(path.read_text("utf-8")).body]
    sources = {node.module for node in statements if isinstance(node, ast.ImportFrom)}
    assert {name for name in sources if re.match(r"d3d2gl\.(?!dxut)", name)} == {"d3d2gl.d3dx"}
    program = "import sys, d3d2gl, d3d2gl.d3dx; sys.exit('d3d2gl.dxut' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_the_manuals_program(d3d_run, tmp_path):
    program = re.search(r"```python\n(.*?)```", (PACKAGE.parents[1] / "docs/dxut.md").read_text("utf-8"), re.S)[1]
    to_zero = "ui.RequestFocus(ui.GetSlider(IDC_RED)); PostMessage(DXUTGetHWND(), WM_KEYDOWN, VK_HOME); DXUTMainLoop()"
    (tmp_path / "teapot.py").write_text(program.replace("DXUTMainLoop()", to_zero))
    red, green, blue, _ = d3d_run(tmp_path / "teapot.py", options=["--debug"])[240, 320]
    assert red == 0 and green > 100 and green == pytest.approx(2 * int(blue), abs=2)


def test_microsofts_recorded_behaviour():
    answers = shared_path("dxut/answers.json.gz")
    names = [name for name in json.loads(gzip.decompress(answers.read_bytes())) if not name.startswith("framework")]
    faults = load_script("dxut/run.py").faults(str(answers), names[::2])
    assert {name: fault for name, fault in faults.items() if fault} == {}
