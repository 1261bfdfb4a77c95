"""The ctypes and the comtypes that an application imports."""

import ctypes as real_ctypes
import gc
import sys
from pathlib import Path

import pytest
from c_calls import OUT, Com, contents, made, new_device, plain_surface, references

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.win32 import imports
from d3d2gl.win32.com import objects

if sys.platform == "win32":
    pytest.skip("Windows has its own", allow_module_level=True)

ctypes, wintypes, comtypes = (imports.replacements()[name] for name in ("ctypes", "ctypes.wintypes", "comtypes"))
POINTER, HRESULT, byref, windll, UINT = ctypes.POINTER, ctypes.HRESULT, ctypes.byref, ctypes.windll, wintypes.UINT
RED = b"\xff\0\0\xff"
INVALID_CALL = d3d2gl.D3DERR_INVALIDCALL - 2**32


class IDirect3D9(comtypes.IUnknown):
    _iid_ = comtypes.GUID("{81BDCBCA-64D4-426d-AE8D-AD0147F4275C}")

    def GetAdapterCount(self):
        return f"{self._GetAdapterCount()} and {self.__com_GetAdapterCount()}"


IDirect3D9._methods_ = [
    comtypes.STDMETHOD(HRESULT, "RegisterSoftwareDevice", [POINTER(None)]),
    comtypes.STDMETHOD(UINT, "GetAdapterCount"),
    *[comtypes.STDMETHOD(HRESULT, "unused")] * 2,
    comtypes.STDMETHOD(HRESULT, "EnumAdapterModes", [UINT, UINT, UINT, POINTER(d3d2gl.D3DDISPLAYMODE)]),
    comtypes.COMMETHOD(
        [comtypes.helpstring("The desktop's")], HRESULT, "GetAdapterDisplayMode",
        (["in"], UINT, "Adapter", 0), (["out", "retval"], POINTER(d3d2gl.D3DDISPLAYMODE), "pMode"),
    ),
]  # fmt: skip


@pytest.fixture
def d3d():
    return POINTER(IDirect3D9)(windll.d3d9.Direct3DCreate9(32))


def test_a_long_has_four_bytes_for_the_application_alone():
    assert list(map(ctypes.sizeof, (ctypes.c_long, ctypes.c_ulong, wintypes.DWORD, wintypes.RECT))) == [4, 4, 4, 16]
    assert ctypes.sizeof(wintypes.LPARAM) == ctypes.sizeof(ctypes.c_void_p)
    assert not hasattr(real_ctypes, "windll") and real_ctypes.c_long is not ctypes.c_long


@pytest.mark.parametrize(
    ("module", "file", "is_own"),
    [
        ("__main__", "/game/main.py", True),
        ("helpers.mesh", "/elsewhere/helpers/mesh.py", True),
        ("directx.d3d", "/env/lib/site-packages/directx/d3d.py", True),
        ("pygame", "/env/lib/site-packages/pygame/__init__.py", False),
        ("pygame", "/game/.venv/lib/site-packages/pygame/__init__.py", False),
        ("pygame", "/usr/lib/python3/dist-packages/pygame/__init__.py", False),
        ("numpy.core", "/game/numpy/core.py", False),
        ("ctypes", real_ctypes.__file__, False),
        ("random", "/game/random.py", True),
    ],
)
def test_whose_a_module_is(module, file, is_own):
    assert imports.is_own(module, file, Path("/game")) == is_own


def test_an_installed_application_owns_its_folder():
    assert imports.is_own("__main__", "/env/site-packages/game/main.py", Path("/env/site-packages/game"))


def test_libraries_go_by_any_of_their_names():
    for name in ("d3dx9_24", "D3DX9_43.DLL", "d3dx9d_30", "C:\\Windows\\System32\\d3dx9_36.dll"):
        assert ctypes.WinDLL(name, use_last_error=True).D3DXGetFVFVertexSize(d3d2gl.D3DFVF_XYZ) == 12
    assert windll.user32 is windll["user32"] and windll.user32.IsWindow is windll.user32.IsWindow
    for name in ("d3dx9_44", "d3d11"):
        with pytest.raises(OSError, match=name):
            windll.LoadLibrary(name)
    assert ctypes.CDLL(None).abs(-2) == 2


def test_a_function_that_is_missing_says_so_when_it_is_called():
    function = windll.kernel32.OpenProcess
    function.argtypes = [UINT]
    with pytest.raises(OSError, match="kernel32's OpenProcess"):
        function(1)


def test_results_go_by_restype_and_errcheck():
    create, device = windll.d3dx9_43["D3DXCreateSprite"], new_device()
    assert create(None, byref(ctypes.c_void_p())) == INVALID_CALL
    for restype, expected in [(wintypes.DWORD, d3d2gl.D3DERR_INVALIDCALL), (None, None), (abs, -INVALID_CALL)]:
        create.restype = restype
        assert create(None, byref(ctypes.c_void_p())) == expected
    create.errcheck = lambda result, function, values: (result, function.__name__, len(values))
    assert create(device, byref(ctypes.c_void_p())) == (0, "D3DXCreateSprite", 2)
    create.restype = HRESULT
    for function in (create, ctypes.oledll.d3dx9_43.D3DXCreateSprite):
        with pytest.raises(OSError, match="D3DXCreateSprite: pDevice") as raised:
            function(None, byref(ctypes.c_void_p()))
        assert raised.value.winerror == INVALID_CALL
    scale = windll.d3dx9_43["D3DXMatrixScaling"]
    scale.restype = POINTER(d3d2gl.D3DMATRIX)
    assert scale(matrix := d3d2gl.D3DMATRIX(), 1, 2.0, ctypes.c_double(3)).contents._33 == matrix._33 == 3


def test_arguments_may_be_as_programs_for_32_bits_and_for_python_2_give_them():
    create, font, device = windll.d3dx9_43["D3DXCreateFontA"], Com("ID3DXFont"), new_device()
    create.argtypes = [ctypes.c_int] * 12
    assert (
        create(device.address, UINT(-12), *[ctypes.c_int(0)] * 8, "Arial", ctypes.addressof(font._as_parameter_)) == 0
    )
    described = objects.objects[font.address].GetDesc()
    assert (described.Height, described.FaceName) == (-12, "Arial")
    windll.d3dx9_43.D3DXCreateFontW(device, 12, *[None] * 8, "Courier\0".encode("utf-16-le"), font.out)
    assert objects.objects[font.address].GetDesc().FaceName == "Courier"


def test_argtypes_of_the_applications_own_convert():
    class Doubled:
        @classmethod
        def from_param(cls, value):
            return 2 * value

    function = windll.kernel32["MulDiv"]
    function.argtypes = Doubled, ctypes.c_int, ctypes.c_int
    assert function(3, 10, 2) == 30


def test_a_prototype_takes_an_export_or_a_slot_with_its_parameters_flags(d3d):
    prototype = ctypes.WINFUNCTYPE(HRESULT, ctypes.c_void_p, POINTER(UINT))
    read_fvf = prototype(("D3DXFVFFromDeclarator", windll.d3dx9_43), ((1, "declaration"), (2, "fvf")))
    elements = b"".join(d3dx.D3DXDeclaratorFromFVF(0x42))
    assert read_fvf(elements) == read_fvf(declaration=elements) == 0x42
    read_fvf.errcheck = lambda result, function, values: values[1].value + 1
    assert read_fvf(elements) == 0x43
    for values in ((), (elements, 1)):
        with pytest.raises(TypeError, match="D3DXFVFFromDeclarator"):
            read_fvf(*values)

    prototype = ctypes.WINFUNCTYPE(HRESULT, UINT, POINTER(d3d2gl.D3DDISPLAYMODE))
    assert prototype(8, "GetAdapterDisplayMode", ((4, "Adapter"), (2, "pMode")))(d3d).Width
    with pytest.raises(OSError):
        prototype(8, "GetAdapterDisplayMode")(ctypes.cast(d3d, POINTER(UINT)), 5, d3d2gl.D3DDISPLAYMODE())
    with pytest.raises(comtypes.COMError):
        prototype(8, "GetAdapterDisplayMode", None, byref(IDirect3D9._iid_))(d3d, 5, d3d2gl.D3DDISPLAYMODE())


def test_an_export_has_an_address():
    module = windll.kernel32.LoadLibraryA(b"d3dx9_43.dll")
    address = windll.kernel32.GetProcAddress(module, b"D3DXGetFVFVertexSize")
    assert ctypes.WINFUNCTYPE(UINT, UINT)(address)(d3d2gl.D3DFVF_XYZRHW) == 16
    assert not windll.kernel32.GetProcAddress(module, b"Nothing") and ctypes.WinError().winerror == 127
    assert not windll.kernel32.LoadLibraryW("nvapi.dll") and ctypes.get_last_error() == 126


def test_guids():
    text = "{81BDCBCA-64D4-426D-AE8D-AD0147F4275C}"
    assert bytes(IDirect3D9._iid_) == bytes(d3d2gl.IID_IDirect3D9) and str(IDirect3D9._iid_) == text
    assert {comtypes.GUID(text): 1}[IDirect3D9._iid_] and not comtypes.GUID()


def test_methods_of_a_comtypes_interface(d3d):
    assert isinstance(d3d, IDirect3D9) and isinstance(d3d, POINTER(comtypes.IUnknown)) and d3d != 0
    assert d3d.GetAdapterCount() == "1 and 1"
    assert d3d.GetAdapterDisplayMode().Width == d3d.GetAdapterDisplayMode(Adapter=0).Width > 0
    assert d3d.EnumAdapterModes(UINT(0), d3d2gl.D3DFMT_X8R8G8B8, 0, mode := d3d2gl.D3DDISPLAYMODE()) == 0 < mode.Width
    with pytest.raises(comtypes.COMError, match="EnumAdapterModes: Mode") as raised:
        d3d.EnumAdapterModes(0, d3d2gl.D3DFMT_X8R8G8B8, 9999, byref(mode))
    assert raised.value.hresult == INVALID_CALL
    with pytest.raises(ValueError, match="NULL COM pointer"):
        POINTER(IDirect3D9)().GetAdapterCount()


def test_a_comtypes_pointer_releases_what_it_owns(d3d):
    unknown = d3d.QueryInterface(comtypes.IUnknown)
    assert unknown == d3d and references(d3d) == 2
    array = (POINTER(IDirect3D9) * 1)(d3d)
    assert array[0].GetAdapterCount() and references(d3d) == 2
    del unknown
    assert references(d3d) == 1


def test_a_released_pointer_gives_an_error(tolerated):
    device = new_device()
    surface, sprite = plain_surface(device), made("ID3DXSprite", windll.d3dx9_43.D3DXCreateSprite, device)
    assert surface.Release() == sprite.Release() == 0
    gc.collect()
    others = [plain_surface(device, 1) for _ in range(50)]
    surface.GetDesc(byref(d3d2gl.D3DSURFACE_DESC()), gives=d3d2gl.D3DERR_INVALIDCALL)
    sprite.Flush(gives=d3d2gl.D3DERR_INVALIDCALL)
    device.GetFrontBufferData(0, surface, gives=d3d2gl.D3DERR_INVALIDCALL)
    with pytest.raises(OSError, match="GetType: .* last Release"):
        surface.GetType()
    assert surface.Release() == 0 and {references(each) for each in others} == {1}
    assert [("last Release" in each, each.partition(":")[0]) for each in tolerated] == [
        (True, name) for name in ("GetDesc", "Flush", "GetFrontBufferData", "Release")
    ]


def test_a_released_surface_lasts_as_long_as_its_holder_and_keeps_its_address():
    device = new_device()
    surface = made("IDirect3DSurface9", device.GetBackBuffer, 0, 0, 0)
    surface.Release()
    gc.collect()
    assert surface.GetType() == d3d2gl.D3DRTYPE_SURFACE
    assert made("IDirect3DSurface9", device.GetRenderTarget, 0).address == surface.address


def test_a_reference_that_was_added_holds_the_object():
    surface = plain_surface(new_device())
    surface.AddRef()
    surface.Release()
    gc.collect()
    assert surface.GetType() == d3d2gl.D3DRTYPE_SURFACE


def test_null_and_numbers_in_a_pointers_place_give_errors():
    device, failure = new_device(), d3d2gl.D3DERR_INVALIDCALL
    before = references(device)
    device.CreateTexture(4, 4, 1, 0, d3d2gl.D3DFMT_A8R8G8B8, 1, None, None, gives=failure)
    assert references(device) == before
    for nothing in (None, ctypes.c_void_p(12)):
        device.SetTransform(2, nothing, gives=failure)
        device.GetTransform(2, nothing, gives=failure)
        device.CreateVertexShader(nothing, byref(ctypes.c_void_p()), gives=failure)
        device.SetVertexShaderConstantF(0, nothing, 1, gives=failure)
        device.Reset(nothing, gives=failure)
        with pytest.raises(OSError, match="D3DXMatrixTranspose"):
            windll.d3dx9_43.D3DXMatrixTranspose(d3d2gl.D3DMATRIX(), nothing)
        with pytest.raises(OSError, match="GetCursorPos"):
            windll.user32.GetCursorPos(nothing)
    device.SetScissorRect(ctypes.c_void_p(12), gives=failure)
    device.Clear(0, ctypes.c_void_p(12), 1, 0, 1.0, 0, gives=failure)
    device.CreateQuery(d3d2gl.D3DQUERYTYPE_EVENT, ctypes.c_void_p(12), gives=failure)
    device.SetTexture(0, ctypes.c_void_p(12), gives=failure)


def test_an_object_of_the_wrong_interface_is_a_type_error():
    device = new_device()
    with pytest.raises(TypeError, match="SetTexture"):
        device.SetTexture(0, plain_surface(device))


def test_an_effects_handles_end_with_it():
    device, source, before = new_device(), b"float F; technique T { pass { } }", len(objects.handles)
    create = windll.d3dx9_43.D3DXCreateEffect
    first, second = (Com("ID3DXEffect") for _ in range(2))
    for effect in (first, second):
        create(device, source, len(source), None, None, 0, None, effect.out, None)
    handle = first.GetParameter(None, 0)
    first.Release()
    assert len(objects.handles) == before
    second.SetFloat(handle, 1.0, gives=d3d2gl.D3DERR_INVALIDCALL)


def test_an_effects_handles_and_texts_outlast_all_but_its_last_release():
    source, effect = b"float F; technique T { pass { } }", Com("ID3DXEffect")
    windll.d3dx9_43.D3DXCreateEffect(new_device(), source, len(source), None, None, 0, None, effect.out, None)
    handle = effect.GetParameter(None, 0)
    assert references(effect) == 1
    effect.SetFloat(handle, 1.0)


def test_an_object_that_is_not_asked_for_is_released():
    font = Com("ID3DXFont")
    windll.d3dx9_43.D3DXCreateFontW(new_device(), 12, *[0] * 8, "Arial", font.out)
    texture = made("IDirect3DTexture9", font.GetGlyphData, 40, OUT, None, None)
    before = references(texture)
    font.GetGlyphData(40, None, None, None)
    assert references(texture) == before


def test_a_failed_lock_gives_null():
    buffer = made("IDirect3DVertexBuffer9", new_device().CreateVertexBuffer, 16, 0, 0, 1, OUT, None)
    buffer.Release()
    buffer.Lock(0, 0, byref(data := ctypes.c_void_p(0x12345678)), 0, gives=d3d2gl.D3DERR_INVALIDCALL)
    assert not data


def test_a_success_other_than_zero_is_no_com_error():
    class IDirect3DQuery9(comtypes.IUnknown):
        _methods_ = [
            *[comtypes.STDMETHOD(HRESULT, "unused")] * 3,
            comtypes.STDMETHOD(HRESULT, "Issue", [UINT]),
            comtypes.STDMETHOD(HRESULT, "GetData", [ctypes.c_void_p, UINT, UINT]),
        ]

    new_device().CreateQuery(d3d2gl.D3DQUERYTYPE_OCCLUSION, byref(query := POINTER(IDirect3DQuery9)()))
    query.Issue(d3d2gl.D3DISSUE_BEGIN)
    assert query.GetData(None, 0, 0) == d3d2gl.S_FALSE


def test_flagged_parameters_keep_their_order_and_give_several_outs():
    flags = (1, "device"), (3, "width"), (3, "height"), (2, "levels"), (1, "usage", 0), (1, "format", None), (4, "pool")
    prototype = ctypes.WINFUNCTYPE(HRESULT, ctypes.c_void_p, *[POINTER(UINT)] * 3, UINT, ctypes.c_void_p, UINT)
    check = prototype(("D3DXCheckTextureRequirements", windll.d3dx9_43), flags)
    assert check(new_device(), UINT(16), UINT(4)) == (16, 4, 5)


def test_argtypes_pass_a_number_or_a_pointer_by_reference():
    frequency, count = ctypes.WinDLL("kernel32").QueryPerformanceFrequency, wintypes.LARGE_INTEGER()
    frequency.argtypes = [POINTER(wintypes.LARGE_INTEGER)]
    assert frequency(count) and count.value == d3d2gl.QueryPerformanceFrequency()
    buffer_pointer = POINTER(ctypes.c_size_t)
    prototype = ctypes.WINFUNCTYPE(HRESULT, UINT, POINTER(buffer_pointer))
    buffer = prototype(("D3DXCreateBuffer", windll.d3dx9_43), ((1, "size"), (2, "buffer")))(12)
    assert Com("ID3DXBuffer", ctypes.cast(buffer, ctypes.c_void_p)).GetBufferSize() == 12


def test_struct_and_array_have_a_long_of_four_bytes():
    struct, array = imports.replacements()["struct"], imports.replacements()["array"].array
    assert struct.pack("ffL", 0, 0, 0xFF0000FF) == struct.Struct(b"ffL").pack(0, 0, 0xFF0000FF) == bytes(8) + RED
    assert struct.unpack_from("l", bytes(4) + RED, offset=4) == (0xFF0000FF - 2**32,)
    colours = array("L", [0xFF0000FF, 0])
    assert colours[:1].tobytes() == RED and isinstance(colours[:1], array) and not isinstance([], array)
    assert sys.modules["struct"].calcsize("L") == real_ctypes.sizeof(real_ctypes.c_long)


def test_the_other_ways_to_windows_names():
    assert ctypes.WinDLL(ctypes.util.find_library("d3d9")).D3DPERF_GetStatus() == 0
    assert ctypes.CFUNCTYPE(UINT, UINT)(("D3DXGetFVFVertexSize", ctypes.cdll.d3dx9_43))(d3d2gl.D3DFVF_XYZ) == 12
    assert "util" not in vars(ctypes)
    assert imports.replacements()["_ctypes"].COMError is comtypes.COMError
    assert (comtypes.hresult.S_FALSE, comtypes.hresult.E_FAIL) == (1, 0x80004005 - 2**32)
    with pytest.raises(FileNotFoundError, match="--win32 does not have the library dinput8"):
        ctypes.WinDLL("dinput8.dll")


def test_d3dcompiler_gives_a_shader_or_the_errors(tmp_path):
    compiler, source = windll.d3dcompiler_47, b'#include "red.h"\nfloat4 main() : COLOR { return RED; }'
    (tmp_path / "red.h").write_text("#define RED float4(1, 0, 0, 1)")
    (tmp_path / "main.hlsl").write_bytes(source)
    code, errors = Com("ID3DXBuffer"), Com("ID3DXBuffer")
    rest = b"main", b"ps_2_0", 0, 0, code.out, errors.out
    assert compiler.D3DCompileFromFile(str(tmp_path / "main.hlsl"), None, 1, *rest) == 0 and not errors.address
    from_file, source = contents(code), source.partition(b"\n")[2]
    macros = (ctypes.c_char_p * 4)(b"RED", b"float4(1, 0, 0, 1)")
    assert compiler.D3DCompile(source, len(source), b"name", macros, None, *rest) == 0
    assert contents(code) == from_file and from_file[:4] == b"\0\2\xff\xff"
    assert compiler.D3DCompile(source, len(source), None, None, None, *rest) < 0
    assert not code.address and b"RED" in contents(errors)


def test_a_released_level_lasts_as_long_as_its_texture():
    device, shape = new_device(), (8, 8, 0, 0, d3d2gl.D3DFMT_A8R8G8B8, d3d2gl.D3DPOOL_MANAGED)
    texture = made("IDirect3DTexture9", device.CreateTexture, *shape, OUT, None)
    level, description = made("IDirect3DSurface9", texture.GetSurfaceLevel, 1), d3d2gl.D3DSURFACE_DESC()
    assert level.Release() == 1
    gc.collect()
    level.GetDesc(byref(description))
    assert description.Width == 4
    assert texture.Release() == 0
    level.GetDesc(byref(description), gives=d3d2gl.D3DERR_INVALIDCALL)
    gc.collect()
    assert level.address not in objects.owners and texture.address not in objects.owners
    device.Release()


def test_wide_text_needs_no_nul_and_may_be_utf16():
    device = new_device()
    font = made("ID3DXFont", windll.d3dx9_43.D3DXCreateFontW, device, 24, 0, 400, 1, 0, 1, 0, 0, 0, "Arial")

    def width(text, count):
        rect = d3d2gl.RECT()
        font.DrawTextW(None, text, count, byref(rect), d3dx.DT_CALCRECT, 0)
        return rect.right

    assert width("Hello", -1) == width("Hello".encode("utf-32-le") + b"\xff" * 8, 5) > width("Hello", 2)
    assert width("Hello", -1) == width("Hello\0".encode("utf-16-le"), -1) == width("Hello!".encode("utf-16-le"), 5)
    font.Release()
    device.Release()


def test_a_method_with_only_ins_takes_them_by_position_or_by_name():
    class Counting(comtypes.IUnknown):
        _methods_ = [comtypes.STDMETHOD(HRESULT, "unused")] * 3 + [
            comtypes.COMMETHOD([], UINT, "GetAdapterModeCount", (["in"], UINT, "result"), (["in"], UINT, "Format"))
        ]

    count = POINTER(Counting)(windll.d3d9.Direct3DCreate9(32)).GetAdapterModeCount
    modes = d3d2gl.Direct3DCreate9(32).GetAdapterModeCount(0, d3d2gl.D3DFMT_X8R8G8B8)
    assert count(0, d3d2gl.D3DFMT_X8R8G8B8) == count(Format=d3d2gl.D3DFMT_X8R8G8B8, result=0) == modes > 0
    with pytest.raises(TypeError, match="Format"):
        count(0)


def test_a_guid_that_is_declared_by_value_goes_by_its_address_as_on_64_bit_windows(d3d):
    query, found = ctypes.WINFUNCTYPE(HRESULT, comtypes.GUID, ctypes.c_void_p)(0, "Query"), POINTER(comtypes.IUnknown)()
    query(d3d, comtypes.IUnknown._iid_, ctypes.byref(found))
    assert found == d3d
