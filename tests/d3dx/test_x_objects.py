"""``ID3DXFile``: an application's own templates and data."""

import random
import struct
import uuid

import pytest
from animated_files import HEADER, TRIANGLE, bone, frame, load, tail
from drawing import refused

from d3d2gl import *
from d3d2gl.d3dx import *

POINT_ID, ROUTE_ID, TAG_ID, OWN_ID = (GUID.from_string(f"0000000{n}-1111-2222-3333-444444444444") for n in range(1, 5))
TEMPLATES = f"""{HEADER}
template Point {{ <00000001-1111-2222-3333-444444444444> SWORD x; UCHAR flags; DOUBLE height; }}
template Tag {{ <00000003-1111-2222-3333-444444444444> DWORD n; array STRING words[n]; }}
template Route {{
    <00000002-1111-2222-3333-444444444444>
    STRING title; WORD count; array Point points[count]; array float grid[2][count]; array MeshFace faces[2];
    [Tag <00000003-1111-2222-3333-444444444444>, Point]
}}""".encode()
OBJECTS = """
Point Home { <00000004-1111-2222-3333-444444444444> -1; 255; 0.1; }
Route North { "a; {b}"; 2; 1;2;0.5;, -3;4;1e-3;; 1.0,2.0,3.0,4.0; 1;7;, 2;8,9;; Tag { 2; "x", "c:\\\\y"; } { Home } }
"""
HOME = struct.pack("<hBd", -1, 255, 0.1)
NORTH = b"a; {b}\0" + struct.pack("<HhBdhBd4f5I", 2, 1, 2, 0.5, -3, 4, 1e-3, 1, 2, 3, 4, 1, 7, 2, 8, 9)
TAG = struct.pack("<I", 2) + b"x\0c:\\y\0"
CONTENTS = [
    ("Home", POINT_ID, OWN_ID, False, HOME, []),
    (
        "North",
        ROUTE_ID,
        GUID(),
        False,
        NORTH,
        [("", TAG_ID, GUID(), False, TAG, []), ("Home", POINT_ID, OWN_ID, True, HOME, [])],
    ),
]


def with_templates():
    file = D3DXFileCreate()
    file.RegisterTemplates(TEMPLATES, len(TEMPLATES))
    return file


def opened(text, file=None):
    data = text if isinstance(text, bytes) else (HEADER + text).encode()
    return (file or D3DXFileCreate()).CreateEnumObject(D3DXF_FILELOADMEMORY(data, len(data)), D3DXF_FILELOAD_FROMMEMORY)


def contents(parent):
    result = []
    for child in map(parent.GetChild, range(parent.GetChildren())):
        size, data = child.Lock()
        result.append(
            (child.GetName(), child.GetType(), child.GetId(), child.IsReference(), bytes(data[:size]), contents(child))
        )
        child.Unlock(), child.Release()
    return result


def add_all(parent, objects):
    for name, kind, own, is_reference, data, children in objects:
        if is_reference:
            parent.AddDataReference(name, None)
        else:
            add_all(parent.AddDataObject(kind, name, own, len(data), data), children)


def saved(path, form, objects=CONTENTS):
    add_all(save := with_templates().CreateSaveObject(path, D3DXF_FILESAVE_TOFILE, form), objects)
    save.Save()
    return save


def test_templates_come_from_the_application_the_file_or_another_file():
    assert contents(opened(OBJECTS, with_templates())) == CONTENTS
    assert contents(declaring := opened(TEMPLATES + OBJECTS.encode())) == CONTENTS
    with refused("Point 'Home' has a template that is neither", code=D3DXFERR_PARSEERROR):
        opened(OBJECTS, file := declaring.GetFile())
    file.RegisterEnumTemplates(declaring)
    assert contents(opened(OBJECTS, file)) == CONTENTS


def test_lookups():
    enum = opened(OBJECTS, with_templates())
    assert enum.GetDataObjectByName("North").GetEnum() is enum
    assert enum.GetDataObjectById(uuid.UUID(bytes_le=bytes(OWN_ID))).GetName() == "Home"
    with refused("no object 'South'", code=D3DXFERR_NOTFOUND):
        enum.GetDataObjectByName("South")
    with refused("no child 2", code=D3DXFERR_NOMOREOBJECTS):
        enum.GetChild(2)


@pytest.mark.parametrize("form", range(4))
def test_saved_data_reads_back_without_registering(tmp_path, form):
    save = saved(tmp_path / "own.x", form)
    assert contents(D3DXFileCreate().CreateEnumObject(tmp_path / "OWN.X", D3DXF_FILELOAD_FROMFILE)) == CONTENTS
    with refused("has been saved", code=D3DXFERR_BADOBJECT):
        save.AddDataObject(TID_D3DRMFrame, None, None, 0, None)


def test_the_text_form_has_microsofts_punctuation(tmp_path):
    saved(tmp_path / "own.x", D3DXF_FILEFORMAT_TEXT)
    text = "".join((tmp_path / "own.x").read_text().split())
    assert '"a;{b}";2;1;2;0.5;,-3;4;0.001;;1.0,2.0,3.0,4.0;1;7;,2;8,9;;Tag{2;"x","c:\\\\y";}{Home}}' in text
    assert "arrayFLOATgrid[2][count];" in text and text.index("templateTag") < text.index("templateRoute")


def test_standard_objects_can_be_copied_through_their_bytes(device, tmp_path):
    file = D3DXFileCreate()
    for text in (D3DRM_XTEMPLATES, XSKINEXP_TEMPLATES, XEXTENSIONS_TEMPLATES):
        file.RegisterTemplates(text, len(text))
    saved(tmp_path / "copy.x", D3DXF_FILEFORMAT_BINARY, objects := contents(opened(tail(bones=2, rows=2), file))[:1])
    assert contents(opened((tmp_path / "copy.x").read_bytes())) == objects
    assert objects[0][5][0][1::3] == (TID_D3DRMFrameTransformMatrix, bytes(D3DXMatrixIdentity()))


def test_meshes_from_data_objects(device):
    enum = opened(frame("A", body=f"Mesh M {{ {TRIANGLE} {bone('A', {0: 1})} }}") + f"Mesh Plain {{ {TRIANGLE} }}")
    _adjacency, _materials, _effects, count, skin, mesh = D3DXLoadSkinMeshFromXof(
        enum.GetDataObjectByName("M"), 0, device
    )
    assert (count, skin.GetBoneName(0), mesh.GetNumFaces()) == (0, "A", 1)
    assert D3DXLoadSkinMeshFromXof(enum.GetChild(1), 0, device)[4].GetNumBones() == 0
    assert D3DXLoadMeshFromXof(enum.GetChild(1), 0, device)[4].GetNumVertices() == 3
    with refused("it must be a Mesh", code=D3DXFERR_BADOBJECT):
        D3DXLoadMeshFromXof(enum.GetChild(0), 0, device)


def test_user_data_in_a_hierarchy(device, tmp_path):
    def add(parent, name):
        parent.AddDataObject(POINT_ID, name, None, len(HOME), HOME)

    class Saver(ID3DXSaveUserData):
        RegisterTemplates = staticmethod(lambda file: file.RegisterTemplates(TEMPLATES, len(TEMPLATES)))
        AddTopLevelDataObjectsPre = staticmethod(lambda save: add(save, "pre"))
        AddTopLevelDataObjectsPost = staticmethod(lambda save: add(save, "post"))
        AddFrameChildData = staticmethod(lambda each, save, data: add(data, f"in_{each.Name}"))
        AddMeshChildData = staticmethod(lambda each, save, data: add(data, f"in_{each.Name}"))

    def note(*arguments):
        *owners, data = arguments
        assert (data.GetType(), bytes(data.Lock()[1])) == (POINT_ID, HOME)
        seen.append((*(owner.Name for owner in owners), data.GetName()))

    class Loader:
        LoadTopLevelData = LoadFrameChildData = LoadMeshChildData = staticmethod(note)

    seen, root = [], load(device, frame("A", body=f"Mesh M {{ {TRIANGLE} }}"))[0]
    D3DXSaveMeshHierarchyToFile(tmp_path / "a.x", D3DXF_FILEFORMAT_BINARY, root, None, Saver())
    D3DXLoadMeshHierarchyFromX(tmp_path / "a.x", D3DXMESH_MANAGED, device, None, Loader())
    assert seen == [("pre",), ("post",), ("A", "in_A"), ("M", "in_M")]


ID = "<00000009-1111-2222-3333-444444444444>"
EMPTIES = f"template E0 {{ {ID} }}" + "".join(f"template E{n + 1} {{ {ID} E{n} a; E{n} b; }}" for n in range(30))
BAD_FILES = {
    "needs a name and a GUID": "template A { DWORD a; }",
    "unknown type 'LONG'": f"template A {{ {ID} LONG a; }}",
    "a semicolon may be missing": f"template A {{ {ID} DWORD a DWORD b; }}",
    "not an earlier integer member": f"template A {{ {ID} array DWORD a[n]; DWORD n; }}",
    "it ends at height": "Point { 1; 2; }",
    "it ends at words": 'Tag { 4000000000; "a"; }',
    "1 values more": "Point { 1; 2; 3; 4; }",
    "-1 for the count n": "Tag { -1; }",
    "more members than its data": EMPTIES + "E30 { }",
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_bad_files(cause):
    with pytest.raises(D3DError, match=f"CreateEnumObject: the file in memory: .*{cause}"):
        opened(BAD_FILES[cause], with_templates())


def test_bad_saves(tmp_path):
    save = with_templates().CreateSaveObject(tmp_path / "a.x", D3DXF_FILESAVE_TOFILE, D3DXF_FILEFORMAT_TEXT)
    with refused("no template is registered", code=D3DXFERR_BADVALUE):
        save.AddDataObject(OWN_ID, None, None, 0, None)
    for data, cause in (HOME[:-1], "too little data"), (HOME + b"\1", "1 bytes more"):
        with refused(cause, code=D3DXFERR_BADARRAYSIZE):
            save.AddDataObject(POINT_ID, None, None, len(data), data)
    route = save.AddDataObject(ROUTE_ID, "r", 0, len(NORTH) + 3, NORTH + bytes(3))
    assert (route.GetName(), route.GetType(), route.GetId(), route.GetSave()) == ("r", ROUTE_ID, GUID(), save)
    with refused("admits no Frame", code=D3DXFERR_BADOBJECT):
        route.AddDataObject(TID_D3DRMFrame, None, None, 0, None)
    route.AddDataReference("Gone", None)
    with refused("'Gone'", code=D3DXFERR_BADDATAREFERENCE):
        save.Save()
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [D3DXF_FILEFORMAT_TEXT, D3DXF_FILEFORMAT_BINARY])
def test_fuzzed_files_are_read_or_refused(tmp_path, form):
    saved(tmp_path / "own.x", form)
    generator, data, read = random.Random(form), (tmp_path / "own.x").read_bytes(), 0
    for _case in range(400):
        start = generator.randrange(len(data))
        piece = generator.choice([b"", b"9", b"-", b"1e99", b"nan", b"[", b"\xff" * 4, generator.randbytes(1)])
        try:
            read += bool(contents(opened(data[:start] + piece + data[start + generator.choice((0, 1, 4)) :])))
        except D3DError as error:
            assert "the file in memory: " in error.message
    assert 0 < read < 400
