"""``.x`` files, and the objects that read and write them."""

import struct
from pathlib import Path

from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.xfile",)

HEADER, SPAWN = b"xof 0303txt 0032\n", "6b1d3c52-8e0a-4c59-9a41-2f7d5e90c3b1"
TEMPLATES = HEADER + b"template Spawn { <%s> STRING monster; Vector place; [...] }\n" % SPAWN.encode()
IDENTITY = b"1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1;;"
SCENE = (
    TEMPLATES
    + b"""
Mesh Skin { 4; 0;0;0;, 0;1;0;, 1;0;0;, 1;1;0;; 2; 3;0,1,2;, 3;2,1,3;;
  MeshTextureCoords { 4; 0;0;, 0;1;, 1;0;, 1;1;; }
  MeshMaterialList { 1; 2; 0,0;; Material { 1;1;1;1;; 8; 0;0;0;; 0;0;0;; TextureFilename { "flat.png"; } } }
  XSkinMeshHeader { 2; 2; 2; }
  SkinWeights { "Body"; 3; 0,1,2; 1,0.5,0.5; %(identity)s }
  SkinWeights { "Arm"; 3; 1,2,3; 0.5,0.5,1; %(identity)s }
}
Frame Body { FrameTransformMatrix { %(identity)s } { Skin } Frame Arm { Spawn Guard { <%(id)s> "troll"; 1;0;5;; } } }
AnimationSet Wave { Animation { { Arm }
  AnimationKey { 0; 2; 0;4;1,0,0,0;;, 4800;4;0,1,0,0;;; }
  AnimationKey { 2; 2; 0;3;0,0,0;;, 4800;3;1,2,3;;; }
} }
"""
    % {b"identity": IDENTITY, b"id": SPAWN.encode()}
)
MEMBERS = b"troll\0" + struct.pack("<3f", 1, 0, 5)

file_name = one_of("scene.x", "binary.x", "compressed.x")


def contents(walk):
    return Path(file_name(walk)).read_bytes()


def in_memory(walk):
    return D3DXF_FILELOADMEMORY(data := contents(walk), len(data))


def mesh_object(walk):
    return D3DXFileCreate().CreateEnumObject("scene.x", D3DXF_FILELOAD_FROMFILE).GetDataObjectByName("Skin")


RIGHT = {
    r"\.pvSource": either(file_name, in_memory),
    r"\.loadflags": lambda walk: 0 if isinstance(walk.earlier[-1], str) else D3DXF_FILELOAD_FROMMEMORY,
    r"CreateSaveObject\.pData": one_of("saved.out"),
    r"\.flags": below(2),
    r"\.dwFileFormat": below(4),
    r"\.pEnum": an(ID3DXFileEnumObject),
    r"RegisterTemplates\.pvData": one_of(TEMPLATES, D3DRM_XTEMPLATES),
    r"RegisterTemplates\.cbSize": length_of_last,
    r"\.rguid(Template)?$": one_of(*[GUID.from_string(SPAWN)] * 3, TID_D3DRMFrame),
    r"\.pId": one_of(None, GUID(1)),
    r"\.szName": one_of("Skin", "Guard", b"Body"),
    r"\.cbSize": one_of(len(MEMBERS), len(MEMBERS), 0),
    r"\.pvData": one_of(MEMBERS),
}


def write_files(device):
    Path("scene.x").write_bytes(SCENE)
    hierarchy = D3DXLoadMeshHierarchyFromX("scene.x", D3DXMESH_MANAGED, device)
    D3DXSaveMeshHierarchyToFile("binary.x", D3DXF_FILEFORMAT_BINARY, *hierarchy)
    D3DXSaveMeshHierarchyToFile("compressed.x", D3DXF_FILEFORMAT_COMPRESSED, *hierarchy)


def stock(device):
    file = D3DXFileCreate()
    file.RegisterTemplates(TEMPLATES, len(TEMPLATES))
    scene = file.CreateEnumObject("scene.x", D3DXF_FILELOAD_FROMFILE)
    save = file.CreateSaveObject("saved.out", D3DXF_FILESAVE_TOFILE, D3DXF_FILEFORMAT_TEXT)
    spawn = save.AddDataObject(GUID.from_string(SPAWN), "Guard", None, len(MEMBERS), MEMBERS)
    return [file, scene, *map(scene.GetChild, range(scene.GetChildren())), save, spawn]
