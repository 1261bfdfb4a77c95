"""The table of signatures agrees with MinGW's headers."""

import ctypes
import functools
import os
import re
from pathlib import Path

import pytest

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.win32.com.signatures import table
from d3d2gl.win32.com.structs import C_STRUCTS

INCLUDE = Path(os.environ.get("MINGW_INCLUDE", "/usr/share/mingw-w64/include"))
pytestmark = pytest.mark.skipif(
    not ((INCLUDE / "d3d9.h").exists() or os.environ.get("CI")), reason="mingw-w64-common must be installed"
)

#: Microsoft's pages have these, and MinGW does not.
NOT_IN_MINGW = {
    "D3DXComputeTangentFrame", "D3DXSHMultiply5", "D3DXSHMultiply6", "D3DXSHProjectCubeMap",
    "D3DXSaveVolumeToFileInMemory",
}  # fmt: skip
#: These take the objects of the .x file API, which --win32 does not have.
LEFT_OUT = {"D3DXLoadMeshFromXof", "D3DXLoadSkinMeshFromXof"}
SYNONYMS = {
    **dict.fromkeys(("int", "INT"), "int"),
    **dict.fromkeys(("float", "FLOAT"), "float"),
    **dict.fromkeys(("UINT", "DWORD", "ULONG", "WINBOOL", "D3DCOLOR", "D3DXCLEANTYPE", "D3DXIMAGE_FILEFORMAT"), "uint"),
    **dict.fromkeys(("REFIID", "REFGUID"), "GUID*"),
    **dict.fromkeys(("LPD3DXFILL2D", "LPD3DXFILL3D"), "LPD3DXFILL"),
    **{"SIZE_T": "uint", "ID3DBlob": "ID3DXBuffer", "D3D_SHADER_MACRO": "D3DXMACRO"},
    "LPD3DXATTRIBUTEWEIGHTS": "D3DXATTRIBUTEWEIGHTS*",
}
#: What the kinds that are not named after a type are in C.
IN_C = {
    "ansi_text": r"char\*",
    "wide_text": r"WCHAR\*",
    "byte": r"void|char|D3DXVECTOR\d|D3DXPLANE",
    "bytecode": "uint",
    "declaration": "D3DVERTEXELEMENT9",
    "macros": "D3DXMACRO",
    "memory": r"(void|uint)\*",
    "messages": r"ID3DXBuffer\*",
    "pointer": r"\w+\*|HDC|HMONITOR|D3DXHANDLE",
    "hint": r"\w+\*",
    "IUnknown": r"(void|IDirect3D9Ex)\*",
    "TRUE": "uint",
    "first": r"\w+\*",
}


@functools.cache
def headers():
    parts = "core math tex shape mesh shader effect".split()
    names = "d3d9.h", "d3dcompiler.h", *(f"d3dx9{part}.h" for part in parts)
    text = "".join((INCLUDE / name).read_text() for name in names)
    return re.sub(r"/\*.*?\*/|\bstruct ", "", text, flags=re.DOTALL)


def c_type(declaration):
    base = re.search(r"\w+", declaration.replace("const", ""))[0]
    is_enumeration = re.fullmatch(r"D3D(FORMAT|POOL|\w*TYPE|CUBEMAP_FACES)", base)
    return SYNONYMS.get(base, "uint" if is_enumeration else base) + "*" * len(re.findall(r"[*[]", declaration))


def c_parameters(text):
    text = re.sub(r"^\s*(THIS_?|void\s*$)", "", text)
    return [each.strip() for each in text.split(",") if each.strip()]


@functools.cache
def c_interfaces():
    method = r"STDMETHOD(?:_\(([^,]+),|\()\s*(\w+)\s*\)\s*\((.*?)\)\s*(?:PURE|;)"
    return {
        name: [
            (method_name, result or "HRESULT", c_parameters(parameters))
            for result, method_name, parameters in re.findall(method, body, re.DOTALL)
        ]
        for name, body in re.findall(r"DECLARE_INTERFACE\w*\(\s*(\w+)[^{]*\{(.*?)\};", headers(), re.DOTALL)
    }


@functools.cache
def c_functions():
    found = re.findall(r"^([\w *]+?)\s*WINAPI\s+(\w+)\s*\((.*?)\);", headers(), re.DOTALL | re.MULTILINE)
    return {name: (name, result, c_parameters(parameters)) for result, name, parameters in found}


def pattern(kind, form):
    kind = ("wide_text" if form == "W" else "ansi_text") if kind == "text" else kind.partition("<")[0]
    if kind in IN_C:
        return f"({IN_C[kind]})"
    is_interface = kind.startswith(("IDirect3D", "ID3DX", "IStream"))
    return re.escape(kind + form * (kind + form in C_STRUCTS) + "*" * is_interface)


def differences(signature, name, result, parameters):
    if name.replace("GetNumFVF", "GetFVF") != signature.name or len(parameters) != len(signature.parameters):
        yield f"{signature.name} is {name}({', '.join(parameters)})"
        return
    if not re.fullmatch(pattern(signature.result, signature.form), c_type(result)):
        yield f"{name} returns {result}"
    for ours, theirs in zip(signature.parameters, parameters, strict=True):
        fits = re.fullmatch(pattern(ours.kind, signature.form) + r"\*" * bool(ours.direction), c_type(theirs))
        is_constant = theirs.startswith(("const", "REF")) and "**" not in theirs
        if not fits or is_constant and ours.direction not in ("", "in"):
            yield f"{name} takes {theirs}, not {ours}"


@pytest.mark.parametrize("interface", [name for name in table() if name[0] == "I" and name != "IUnknown"])
def test_an_interface_has_the_slots_of_its_header(interface):
    pairs = zip(table()[interface], c_interfaces()[interface], strict=True)
    assert not [each for ours, theirs in pairs for each in differences(ours, *theirs)]


def test_functions_have_the_parameters_of_their_headers():
    ours = [*table()["d3d9"], *table()["d3dx9"], *table()["d3dcompiler"]]
    assert {each.name for each in ours} - c_functions().keys() == NOT_IN_MINGW
    known = [each for each in ours if each.name not in NOT_IN_MINGW]
    assert not [each for signature in known for each in differences(signature, *c_functions()[signature.name])]


def test_every_function_of_these_headers_that_d3d2gl_has_is_in_the_table():
    listed = {each.name for name in ("d3d9", "d3dx9") for each in table()[name]}
    assert {name for name in c_functions() if hasattr(d3dx, name) or hasattr(d3d2gl, name)} - listed == LEFT_OUT


@pytest.mark.parametrize("name", [name for name in C_STRUCTS if name.startswith("D3DX")])
def test_a_structure_has_the_fields_of_its_header(name):
    body = re.search(rf"\{{([^{{}}]*)\}}\s*{name}\b", headers())[1].replace("VertexCout", "VertexCount")
    declarations = [each.strip() for each in body.split(";") if each.strip()]
    fields = C_STRUCTS[name]._fields_
    assert [re.search(r"(\w+)(\[\w+\])?$", each)[1] for each in declarations] == [each[0] for each in fields]
    for declaration, (_, ctype) in zip(declarations, fields, strict=True):
        assert bool(re.search(r"\*|^LP", declaration)) == issubclass(
            ctype, (ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p)
        )
