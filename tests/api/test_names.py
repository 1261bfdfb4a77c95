"""The public names, against the table made from the C headers."""

import ctypes
import inspect
import json
import subprocess
import sys

import pytest
from shared_material import SHARED, needs_shared

import d3d2gl

C_TYPES = {
    "u8": ctypes.c_uint8, "u16": ctypes.c_uint16, "u32": ctypes.c_uint32, "i32": ctypes.c_int32, "i64": ctypes.c_int64,
    "f32": ctypes.c_float, "char": ctypes.c_char, "handle": ctypes.c_void_p, "pointer": ctypes.c_void_p,
}  # fmt: skip
#: Pointers without ``const`` that are arguments all the same.
IN_OUT = {
    "RegisterSoftwareDevice": "void*", "GetData": "void*", "CheckDeviceMultiSampleType": "DWORD*",
    "CreateDevice": "D3DPRESENT_PARAMETERS*", "Reset": "D3DPRESENT_PARAMETERS*",
    "CreateAdditionalSwapChain": "D3DPRESENT_PARAMETERS*",
}  # fmt: skip


@pytest.fixture(scope="module")
def reference():
    return json.loads((SHARED / "reference" / "d3d9.json").read_text())


@pytest.fixture(scope="module")
def star():
    names = {}
    exec("from d3d2gl import *", names)
    return names


@needs_shared
def test_constants(reference, star):
    assert {name: star.get(name) for name in reference["constants"]} == reference["constants"]


@needs_shared
def test_enumerations_have_their_members_plain_and_dotted(reference, star):
    for group, members in reference["enums"].items():
        assert {name: star.get(name) for name in members} == members
        assert {name: getattr(star[group], name) for name in members} == members


@needs_shared
def test_structures_have_the_c_layout(reference, star):
    types = C_TYPES | {"guid": d3d2gl.GUID}
    for name, fields in reference["structs"].items():
        layout = [(field, types[kind] * count[0] if count else types[kind]) for field, kind, *count in fields]
        expected, ours = type(name, (ctypes.Structure,), {"_fields_": layout}), star[name]
        types[name] = ours
        assert [field for field, _ in ours._fields_] == [field for field, _ in layout]
        assert ctypes.sizeof(ours) == ctypes.sizeof(expected), name
        if name != "D3DMATRIX":
            assert ours._fields_ == layout


def is_input(method, kind):
    is_object = kind.startswith("IDirect") and not kind.endswith("**")
    return not kind.endswith("*") or kind.startswith("const ") or is_object or kind in (IN_OUT.get(method), "HANDLE*")


@needs_shared
def test_methods_take_the_c_arguments_less_the_outputs(reference, star):
    for interface, methods in reference["interfaces"].items():
        assert {name for name in dir(star[interface]) if name[0].isupper()} == set(methods)
        for name, signature in methods.items():
            inputs = [kind for kind in signature[:-1].partition("(")[2].split(", ") if kind and is_input(name, kind)]
            ours = inspect.signature(getattr(star[interface], name))
            ours.bind("self", *inputs)
            extra = list(ours.parameters)[1 + len(inputs) :]
            assert extra in ([], ["pData"], ["c_style"]), f"{interface}.{name}"


def test_the_star_import_loads_nothing_heavy():
    program = "import sys; from d3d2gl import *; Direct3DCreate9(D3D_SDK_VERSION); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "d3d2gl" in loaded
    assert not {"glfw", "moderngl", "glcontext", "PIL"} & set(loaded)


def test_the_star_import_brings_no_helpers_of_ours(star):
    assert not {"np", "ctypes", "Any", "Final", "arguments", "TYPE_CHECKING", "annotations"} & star.keys()
