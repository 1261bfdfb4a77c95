"""``.x`` files in every form, as exporters write them and as they get damaged."""

import contextlib
import random
import re
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from mesh_arrays import faces_of, subsets_of, triangles_of, vertices_of

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.d3dx.meshes.xfile.scene import collapsed
from d3d2gl.d3dx.xfile.container import parse
from d3d2gl.d3dx.xfile.errors import BadFile

HEADER = "xof 0303txt 0032\n"
SCENE = """
template Vector { <3d82ab5e-62da-11cf-ab39-0020af71e433> FLOAT x; FLOAT y; FLOAT z; }
Material Red { 1.0;0.0;0.0;0.5;; 8.0; 0.25;0.25;0.25;; 0.0;0.0;1.0;; TextureFilename { "maps\\wood.bmp"; } }
Frame Outer {
  FrameTransformMatrix { 0.0,1.0,0.0,0.0, -1.0,0.0,0.0,0.0, 0.0,0.0,1.0,0.0, 0.0,0.0,5.0,1.0;; }
  Frame Inner {
    FrameTransformMatrix { 2.0,0.0,0.0,0.0, 0.0,1.0,0.0,0.0, 0.0,0.0,1.0,0.0, 1.0,0.0,0.0,1.0;; }
    Mesh Tent {
      5; 0.0;0.0;0.0;, 0.0;1.0;0.0;, 1.0;1.0;0.0;, 1.0;0.0;0.0;, 0.0;0.0;1.0;;
      2; 4;0,1,2,3;, 3;0,4,1;;
      MeshNormals { 2; 0.0;0.0;-1.0;, -1.0;0.0;0.0;; 2; 4;0,0,0,0;, 3;1,1,1;; }
      MeshTextureCoords { 5; 0.0;0.0;, 0.0;1.0;, 1.0;1.0;, 1.0;0.0;, 0.5;0.5;; }
      MeshVertexColors { 1; 1;1.0;0.2;0.0;0.0;;; }
      MeshMaterialList { 2; 2; 1, 0;; { Red } Material { 0.0;1.0;0.0;1.0;; 0.0; 0.0;0.0;0.0;; 0.0;0.0;0.0;; } }
    }
  }
}
"""
TRIANGLE = "3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;"
COLOURS = "1;1;1;1;; 0; 0;0;0;; 0;0;0;;"


def to_binary(text, bits):
    def counted(token, count, data):
        return struct.pack("<HI", token, count) + data

    keywords = {"{": 10, "}": 11, "template": 31, "FLOAT": 42}
    body = b""
    for token in re.findall(r'"[^"]*"|<[^>]*>|[{}]|[-\w.]+', text):
        if token in keywords:
            body += struct.pack("<H", keywords[token])
        elif token[0] == "<":
            body += struct.pack("<H", 5) + bytes(GUID.from_string(token[1:-1]))
        elif token[0] == '"':
            body += counted(2, len(token) - 2, token[1:-1].encode()) + struct.pack("<H", 20)
        elif token[0].isalpha():
            body += counted(1, len(token), token.encode())
        elif "." in token:
            body += counted(7, 1, np.array(float(token), f"<f{bits // 8}").tobytes())
        else:
            body += counted(6, 1, struct.pack("<I", int(token)))
    return body


def to_mszip(body, block=200):
    packed = struct.pack("<I", len(body) + 16)
    for start in range(0, len(body), block):
        deflater, piece = zlib.compressobj(wbits=-15, zdict=body[:start][-32768:]), body[start : start + block]
        stream = deflater.compress(piece) + deflater.flush()
        packed += struct.pack("<HH", len(piece), len(stream) + 2) + b"CK" + stream
    return packed


def to_form(form, bits=32):
    body = SCENE.encode() if form[0] == "t" else to_binary(SCENE, bits)
    return f"xof 0303{form:4}{bits:04}".encode() + (to_mszip(body) if "zip" in form else body)


def load(device, data):
    data = (HEADER + data).encode() if isinstance(data, str) else data
    return D3DXLoadMeshFromXInMemory(data, len(data), D3DXMESH_MANAGED, device)


def contents(device, data):
    _adjacency, materials, _effects, _count, mesh = load(device, data)
    return materials, vertices_of(mesh, "u1").tolist(), faces_of(mesh).tolist(), subsets_of(mesh).tolist()


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("form", ["txt", "bin", "tzip", "bzip"])
def test_every_form_gives_the_scene(device, form, bits):
    adjacency, materials, effects, count, mesh = load(device, to_form(form, bits))
    assert mesh.GetFVF() == D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1
    # The frames take (x, y, z) to (-y, 2x + 1, z + 5). The triangle comes first, for its material.
    a, b, c, d, e = [0, 1, 5], [-1, 1, 5], [-1, 3, 5], [0, 3, 5], [0, 1, 6]
    assert triangles_of(mesh).tolist() == [[a, e, b], [a, b, c], [a, c, d]]
    corners = vertices_of(mesh)[faces_of(mesh)]
    assert corners[:, :, 3:6].tolist() == [[[0, -1, 0]] * 3, [[0, 0, -1]] * 3, [[0, 0, -1]] * 3]
    assert corners[0, :, 7:].tolist() == [[0, 0], [0.5, 0.5], [0, 1]]
    assert corners[0, :, 6].view("u4").tolist() == [0xFFFFFFFF, 0xFFFFFFFF, 0x00FF3300]
    assert (mesh.GetNumVertices(), subsets_of(mesh).tolist(), mesh.GetAttributeTable()[1]) == (7, [0, 1, 1], 2)
    assert np.frombuffer(adjacency, "i4").tolist() == [-1, -1, 1, 0, -1, 2, 1, -1, -1]
    red = D3DMATERIAL9((1, 0, 0, 0.5), (0, 0, 0, 1), (0.25, 0.25, 0.25, 1), (0, 0, 1, 1), 8)
    assert (count, materials[0], materials[1].pTextureFilename) == (2, D3DXMATERIAL(red, "maps\\wood.bmp"), None)
    assert effects[0].pDefaults[-1] == D3DXEFFECTDEFAULT("Texture0@Name", D3DXEDT_STRING, b"maps\\wood.bmp\0")


SPELLINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR and comments": lambda text: text.replace("\n", ' // a "quote, a { and 1;\r# another }\r'),
    "BOM": lambda text: "\ufeff" + text,
    "no-break spaces": lambda text: HEADER + text.removeprefix(HEADER).replace(" ", "\xa0"),
    "only semicolons": lambda text: text.replace(",", ";"),
    "no last separator": lambda text: re.sub(r";+(\s*[{}A-Z])", r" \1", text),
    "separators after braces": lambda text: text.replace("}", "};"),
    "no spaces at braces": lambda text: re.sub(r"\s*([{}])\s*", r"\1", text),
    "brace on its own line": lambda text: text.replace(" {", "\n{"),
    "exponents": lambda text: text.replace("0.5", "5.0e-001"),
    "letter case": lambda text: text.replace("TextureFilename", "TextureFileName").replace("Frame ", "FRAME "),
    "doubled backslashes": lambda text: text.replace("\\", "\\\\"),
    "odd names": lambda text: text.replace("Red", "01_-_Röt.材质").replace("Inner", "3DS Box-1").replace("Tent", "2"),
    "names from 3ds Max": lambda text: text.replace("Red", "Material_#25").replace("Inner", "Box#1"),
    "comments that touch": lambda text: text.replace("Inner {", "Inner# }\n{").replace(";;\n", ";;#1 }\n"),
    "one name for all": lambda text: re.sub("Outer|Inner|Tent", "Red", text),
    "reference by GUID": lambda text: text.replace("Red {", "{ <AB-12>").replace("{ Red }", "{ <ab-12> }"),
    "forward reference": lambda text: re.sub(r"(?s)(Material Red.*?\n)(.*)", r"\2\1", text),
    "unknown objects": lambda text: text.replace("Mesh Tent", 'Own x { 1; "}//"; TRUE; Mesh { 9; } {Gone} } Mesh'),
    "a brace too many and padding": lambda text: text + "}\n\0\x1a",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings_make_no_difference(device, spelling):
    assert contents(device, SPELLINGS[spelling](HEADER + SCENE).encode()) == contents(device, SCENE)


def test_names_keep_their_bytes_in_any_encoding(device):
    text = HEADER + SCENE.replace("Red", "Röt").replace("wood", "Tür")
    assert load(device, text.encode())[1][0].pTextureFilename == "maps\\Tür.bmp"
    name = load(device, text.encode("cp1252"))[1][0].pTextureFilename
    assert name.encode("utf-8", "surrogateescape") == b"maps\\T\xfcr.bmp"


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize(
    ("encoding", "name", "folder"),
    [
        ("cp932", "クマ", "機能"), ("cp932", "本01", "表"), ("cp932", "ボーンマ", "あ"),
        ("cp932", "左本体マ本", "ソフト"),
        ("cp932", "あ", "ｸﾏソ"), ("cp950", "州人", "maps"), ("cp1252", "Café", "Média"), ("cp1251", "Кость", "Фон"),
        ("cp1250", "Miloš", "maps"), ("utf-8", "あ本", "機能"),
    ],
)  # fmt: skip
def test_a_letters_bytes_may_be_those_of_braces_and_backslashes(device, tmp_path, encoding, name, folder, gap):
    material = f'Material {name}{gap}{{ {COLOURS} TextureFilename {{ "{folder}\\b.png"; }} }}'
    mesh = f"Mesh {{ {TRIANGLE} MeshMaterialList {{ 1;1;0; {{{gap}{name}{gap}}} }} }}"
    data = f"{HEADER}{material} Frame {name} {{ {mesh} }}".encode(encoding)
    for _saved_again in range(2):
        root, _ = D3DXLoadMeshHierarchyFromXInMemory(data, len(data), 0, device)
        texts = root.Name, root.pMeshContainer.pMaterials[0].pTextureFilename
        assert [text.encode("utf-8", "surrogateescape").decode(encoding) for text in texts] == [
            name,
            folder + "\\b.png",
        ]
        D3DXSaveMeshHierarchyToFile(tmp_path / "a.x", D3DXF_FILEFORMAT_TEXT, root)
        data = (tmp_path / "a.x").read_bytes()


def test_a_texture_is_found_though_an_exporter_doubled_half_a_letter(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    D3DXSaveSurfaceToFile("表示.bmp", D3DXIFF_BMP, device.GetRenderTarget(0))
    data = (HEADER + SCENE).encode().replace(b"maps\\wood.bmp", "表\\示.bmp".encode("cp932"))
    assert D3DXGetImageInfoFromFile(load(device, data)[1][0].pTextureFilename).Width == 64


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_notepads_encodings(device, encoding):
    assert contents(device, (HEADER + SCENE).encode(encoding)) == contents(device, SCENE)


@pytest.mark.parametrize("filler", [b"#\n", b"#\n;", b'""', b"\xc2\xa0 ", b"1.#QNAN "])
def test_filler_takes_little_more_memory_than_its_bytes(filler):
    data = HEADER.encode() + b"Mesh { %s Frame {} }" % (filler * 20_000)
    tracemalloc.start()
    with contextlib.suppress(BadFile):
        parse(data).children[0].numbers()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * len(data) + (1 << 20)


@pytest.mark.parametrize(
    "data", [b"txt 0032" + b"#\n;" * 200, b"txt 0032" + b'""' * 200, b"bin 0032" + b"\x14\0" * 200]
)
def test_tokens_have_a_limit(monkeypatch, data):
    monkeypatch.setattr("d3d2gl.d3dx.xfile.tree.MAX_TOKENS", 100)
    with pytest.raises(BadFile, match="the limit of 100 comments"):
        parse(b"xof 0303" + data)


def test_numbers_have_a_limit(monkeypatch):
    monkeypatch.setattr("d3d2gl.d3dx.xfile.tree.MAX_NUMBERS", 40_000)  # More than are read in one piece
    assert parse((HEADER + "A {%s}" % ("12," * 40_000)).encode()).children[0].numbers().tolist() == [12] * 40_000
    with pytest.raises(BadFile, match="the limit of 40,000 numbers"):
        parse((HEADER + "A {%s}" % ("12," * 40_001)).encode()).children[0].numbers()


@pytest.mark.parametrize("form", ["Frame %s {}", "Frame { { %s } }"])
def test_names_have_a_limit(form):
    with pytest.raises(BadFile, match="longer than the limit"):
        parse((HEADER + form % ("a " * 600_000)).encode())


@pytest.mark.parametrize("heading", ["Frame Left,Arm {", "Frame Box #1 {", "/* arm */ Frame Arm {"])
def test_a_frame_that_cannot_be_read_is_not_passed_over(device, heading):
    with pytest.raises(D3DError, match="Frame '.*' holds data outside any object"):
        load(device, f"Mesh {{ {TRIANGLE} }}" + SCENE.replace("Frame Inner {", heading))


def test_windows_paths(device, tmp_path, monkeypatch):
    (tmp_path / "Média").mkdir()
    (tmp_path / "Média" / "Tent.X").write_text(HEADER + SCENE)
    monkeypatch.chdir(tmp_path)
    assert D3DXLoadMeshFromXW(".\\MÉDIA\\tent.x", D3DXMESH_SYSTEMMEM, device)[4].GetNumFaces() == 3
    with pytest.raises(D3DError, match="D3DXLoadMeshFromX: gone.x: file not found") as raised:
        D3DXLoadMeshFromX("gone.x", 0, device)
    assert raised.value.hresult == D3DXFERR_FILENOTFOUND
    (tmp_path / "cut.x").write_text(HEADER + SCENE[:-20])
    with pytest.raises(D3DError, match="cut.x: it is cut off inside Material"):
        D3DXLoadMeshFromX("cut.x", 0, device)


def test_a_referenced_mesh_appears_once_in_each_frame(device):
    frames = (f"Frame {{ FrameTransformMatrix {{ 1,0,0,0,0,1,0,0,0,0,1,0,0,0,{z},1;; }} {{M}} }}" for z in (1, 2))
    _adjacency, _materials, _effects, count, mesh = load(device, f"Mesh M {{ {TRIANGLE} }}" + "".join(frames))
    assert (count, subsets_of(mesh).tolist(), triangles_of(mesh)[:, 0, 2].tolist()) == (1, [0, 0], [1, 2])


def test_meshes_without_materials_share_a_grey_one(device):
    plain, white = f"Mesh {{ {TRIANGLE} }}", f"MeshMaterialList {{ 1; 1; 0; Material {{ {COLOURS} }} }}"
    _adjacency, materials, _effects, _count, mesh = load(device, f"Mesh {{ {TRIANGLE} {white} }}{plain}" * 2)
    assert [material.MatD3D.Diffuse.r for material in materials] == [1, 0.5, 1]
    assert subsets_of(mesh).tolist() == [0, 1, 1, 2]


def test_a_short_material_list_repeats_its_last_index(device):
    faces = "3; 0;0;0;, 0;1;0;, 1;0;0;; 4; 3;0,1,2;, 3;0,1,2;, 2;0,1;, 3;0,1,2;;"
    text = f"Material M {{ {COLOURS} }} Mesh {{ {faces} MeshMaterialList {{ 2; 2; 0, 1;; {{M}} {{M}} }} }}"
    assert subsets_of(load(device, text)[4]).tolist() == [0, 1, 1]


def test_meshes_get_what_only_others_have(device):
    extras = "MeshNormals { 1; -1.#IND00;1.#QNAN0;1;; 1; 3;0,0,0;; } MeshVertexColors { 0;; }"
    mesh = load(device, f"Mesh {{ {TRIANGLE} {extras} }} Mesh {{ {TRIANGLE} }}")[4]
    assert vertices_of(mesh)[[0, 3], 3:6].tolist() == [[0, 0, 1], [0, 0, -1]]
    assert vertices_of(mesh, "u4")[3, 6] == 0xFFFFFFFF


def test_packed_vertex_data(device):
    dwords = ",".join(map(str, np.arange(9, dtype="f4").view("u4")))
    tangents = f"DeclData {{ 1; {D3DDECLTYPE_FLOAT3};0;{D3DDECLUSAGE_TANGENT};0;; 9; {dwords}; }}"
    second_set = f"FVFData {{ {D3DFVF_XYZ | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0)}; 9; {dwords}; }}"
    mesh = load(device, f"Mesh {{ {TRIANGLE} {tangents} {second_set} MeshTextureCoords {{ 3; 0;0;, 8;9;, 0;0;; }} }}")[
        4
    ]
    semantics = [(element.Usage, element.UsageIndex) for element in mesh.GetDeclaration()[1:-1]]
    assert semantics == [(D3DDECLUSAGE_TEXCOORD, 0), (D3DDECLUSAGE_TEXCOORD, 1), (D3DDECLUSAGE_TANGENT, 0)]
    assert vertices_of(mesh)[1].tolist() == [0, 1, 0, 8, 9, 3, 4, 5, 3, 4, 5]


def test_normals_go_through_the_frames_own_matrix_and_end_with_unit_length(device):
    mesh = f"Mesh {{ {TRIANGLE} MeshNormals {{ 1; 3;0;8;; 1; 3;0,0,0;; }} }}"
    stretch = "FrameTransformMatrix { 2,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;; }"
    normals = vertices_of(load(device, f"Frame {{ {stretch} {mesh} }} {mesh}")[4])[[0, 3], 3:]
    np.testing.assert_allclose(normals, [(0.6, 0, 0.8), np.divide((3, 0, 8), 73**0.5)], rtol=1e-6)


def test_triangles_that_repeat_an_index_are_dropped(device):
    mesh = load(device, "Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 3; 3;0,0,1;, 4;0,1,2,2;, 3;2,1,2;; }")[4]
    assert faces_of(mesh).tolist() == [[0, 1, 2]]


def test_a_vertex_keeps_its_first_normal_and_copies_come_as_faces_need_them(device):
    normals = "MeshNormals { 2; 0;0;1;, 0;1;0;; 2; 3;1,1,1;, 3;0,0,0;; }"
    mesh = load(device, f"Mesh {{ 4; 0;0;0;, 0;1;0;, 1;0;0;, 1;1;1;; 2; 3;0,1,2;, 3;3,2,1;; {normals} }}")[4]
    assert faces_of(mesh).tolist() == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(
    ("duplicates", "joined"), [("", 6), ("6; 6; 0,1,2,3,4,5", 0), ("6; 4; 0,1,2,3,1,0", 2), ("1; 1; 0", 6)]
)
def test_adjacency_follows_the_files_duplicates_or_else_positions(device, duplicates, joined):
    mesh = "6; 0;0;0;, 0;1;0;, 1;0;0;, 1;0;0;, 0;1;0;, 0;0;0;; 2; 3;0,1,2;, 3;3,4,5;;"
    listed = f"VertexDuplicationIndices {{ {duplicates}; }}" if duplicates else ""
    assert (np.frombuffer(load(device, f"Mesh {{ {mesh} {listed} }}")[0], "i4") >= 0).sum() == joined


def test_adjacency_does_not_cross_meshes(device):
    back = TRIANGLE.replace("0,1,2", "2,1,0")
    assert bytes(load(device, f"Mesh {{ {TRIANGLE} }} Mesh {{ {back} }}")[0]) == b"\xff" * 24


def test_a_shift_jis_texture_name_keeps_its_backslash_byte(device):
    name = "表.bmp".encode("cp932")
    data = (HEADER + SCENE).encode().replace(b"wood.bmp", name)
    assert load(device, data)[1][0].pTextureFilename.encode("utf-8", "surrogateescape") == b"maps\\" + name


def test_effect_instances(device):
    effect = 'EffectInstance { "a.fx"; EffectParamFloats { "f"; 2; 1.0,2.0; } EffectParamDWord { "d"; 7; } }'
    effects = load(device, f"Mesh {{ {TRIANGLE} MeshMaterialList {{ 1;1;0; Material {{ {COLOURS} {effect} }} }} }}")[2]
    defaults = [
        D3DXEFFECTDEFAULT("f", D3DXEDT_FLOATS, struct.pack("2f", 1, 2)),
        D3DXEFFECTDEFAULT("d", D3DXEDT_DWORD, b"\7\0\0\0"),
    ]
    assert effects == [D3DXEFFECTINSTANCE("a.fx", defaults)]


def test_many_vertices_get_32_bit_indices(device):
    mesh = load(device, f"Mesh {{ 70000; {'0;0;0;,' * 70000} 1; 3;0,1,69999;; }}")[4]
    assert faces_of(mesh).tolist() == [[0, 1, 69999]]


DOUBLING = f"Frame F0 {{ Mesh {{ {TRIANGLE} }} }}" + "".join(
    f"Frame F{n + 1} {{ {{F{n}}} {{F{n}}} }}" for n in range(40)
)
WIDE = f"Mesh M {{ 9000; {'0;0;0;,' * 9000} 1; 3;0,1,2;; }} Frame {{ {'{M}' * 9000} }}"
REFUSALS = {
    "it is empty": (b"", D3DXFERR_BADFILETYPE),
    "not a .x file": (b"\x89PNG\r\n" * 9, D3DXFERR_BADFILETYPE),
    "its version": (b"xof 0400txt 0032", D3DXFERR_BADFILEVERSION),
    "its floats": (b"xof 0303txt 0016", D3DXFERR_BADFILEFLOATSIZE),
    "no mesh with triangles": ("Frame { }", D3DXERR_LOADEDMESHASNODATA),
    "4000000000 vertices are due": ("Mesh { 4000000000; 0;0;0;; }", D3DXFERR_BADARRAYSIZE),
    "3 among its vertex indices": (f"Mesh {{ {TRIANGLE.replace('1,2', '1,3')} }}", D3DXFERR_BADVALUE),
    "decimals have commas": (re.sub(r"(\d)\.(\d)", r"\1,\2", SCENE), D3DXFERR_BADARRAYSIZE),
    "not a number": (SCENE.replace("5; 0.0", "5; zero"), D3DXFERR_PARSEERROR),
    "'Blue', which the file does not define": (SCENE.replace("{ Red }", "{ Blue }"), D3DXFERR_BADDATAREFERENCE),
    "claims 3 materials and has 2": (SCENE.replace("2; 2; 1", "3; 2; 1"), D3DXFERR_BADARRAYSIZE),
    "is never closed": (SCENE.replace('bmp"', "bmp"), D3DXFERR_PARSEERROR),
    "claims 17179869180 bytes": (b"xof 0303bin 0032\7\0\xff\xff\xff\xff", D3DXFERR_PARSEERROR),
    "blocks hold less": (to_form("bzip")[:-30], D3DXFERR_BADFILE),
    "expands past the limit": (b"xof 0303tzip0032\0\0\0\0" + b"\0\x80\2\0CK" * 9000, D3DXFERR_BADFILE),
    "nested deeper than the limit": ("Frame {" * 9000, D3DXFERR_PARSEERROR),
    "1,000,000 objects": ("{}" * 1_000_001, D3DXFERR_PARSEERROR),
    "512 nested frames": ("Frame { Frame A { {A} } }", D3DXFERR_BADFILE),
    "100,000 frames and meshes": (DOUBLING, D3DXFERR_BADFILE),
    "bytes of mesh": (WIDE, D3DXFERR_BADFILE),
    "references repeat": (f"MeshNormals N {{ {'0;' * 50000} }}" + "Mesh { {N} }" * 9000, D3DXFERR_PARSEERROR),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_bad_files_are_refused_with_the_cause(device, cause):
    data, code = REFUSALS[cause]
    with pytest.raises(D3DError, match=re.escape(cause)) as raised:
        load(device, data)
    assert raised.value.hresult == code


@pytest.mark.parametrize("form", ["txt", "bin", "tzip", "bzip"])
def test_a_file_cut_anywhere_is_refused(form):
    data = to_form(form).rstrip()
    for size in range(0, len(data), 3):
        with pytest.raises(BadFile):
            collapsed(parse(data[:size]))


def mutated(data, generator):
    data = bytearray(data)
    for _change in range(generator.randint(1, 3)):
        start, other = generator.randrange(len(data)), generator.randrange(len(data))
        pieces = b"", generator.randbytes(1), b"9", b"-", b"1e99", b"nan", b"\xff" * 4, data[other : other + 20]
        data[start : start + generator.choice((0, 1, 1, 4))] = generator.choice(pieces)
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["txt", "bin", "bzip"])
def test_fuzzed_files_load_soundly_or_are_refused(device, form):
    generator, data, loaded = random.Random(form), to_form(form), 0
    for _case in range(500):
        try:
            _adjacency, _materials, _effects, count, mesh = load(device, mutated(data, generator))
        except D3DError as error:
            assert "the file in memory: " in error.message
        else:
            assert faces_of(mesh).max() < mesh.GetNumVertices() and subsets_of(mesh).max() < count
            loaded += 1
    assert loaded < 500 and (loaded or form == "bzip")


@pytest.mark.parametrize("filler", [b"\0" * 301, b"\x1a" * 7, b"\r\n", b"\n"])
@pytest.mark.parametrize("form", ["txt", "bin", "tzip", "bzip"])
def test_filler_at_the_end_does_not_count(device, form, filler):
    assert contents(device, to_form(form) + filler) == contents(device, SCENE)


def test_the_bytes_of_a_no_break_space_stay_in_strings_and_in_other_letters():
    node = parse(HEADER.encode() + b'Frame \xb1\xa1\xc2\xa0 { "a\xc2\xa0b"; }').children[0]
    assert (node.name, node.strings) == ("\udcb1\udca1\xa0", ["a\xa0b"])


@pytest.mark.parametrize("place", ["%s", "Frame { %s }"])
def test_a_patch_mesh_is_not_silently_left_out(device, place):
    data = (HEADER + SCENE + place % "PatchMesh9 Hull { 1; 3; 0; 0; 0; }").encode()
    for loader in (D3DXLoadMeshFromXInMemory, D3DXLoadMeshHierarchyFromXInMemory):
        with pytest.raises(D3DError, match="PatchMesh9 'Hull'.*export it as triangles"):
            loader(data, len(data), D3DXMESH_MANAGED, device)


def test_numbers_take_little_more_memory_than_their_array():
    values = np.arange(150_000) % 1009
    node = parse(HEADER.encode() + b"Mesh {" + b";".join(b"%d" % value for value in values) + b"}").children[0]
    tracemalloc.start()
    numbers, (_now, peak) = node.numbers(), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(numbers, values) and peak < 3 * numbers.nbytes
