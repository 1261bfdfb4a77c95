"""D3DX's shaders and effects, called as C calls them."""

import os
import tempfile
from ctypes import (
    CFUNCTYPE,
    POINTER,
    addressof,
    byref,
    c_char_p,
    c_float,
    c_int32,
    c_uint32,
    c_void_p,
    cast,
    create_string_buffer,
    string_at,
)
from pathlib import Path

from c_calls import *

from d3d2gl.win32.com import objects
from d3d2gl.win32.com.signatures import table
from d3d2gl.win32.com.structs import C_STRUCTS

from d3d2gl import *  # isort: skip
from d3d2gl.d3dx import *  # isort: skip

PARAMETERS = b"""
    bool B; bool Bs[2]; int I; int Is[2]; float F = 4; float Fs[2]; float4 V : TINT; float4 Vs[2];
    row_major float4x4 M; row_major float4x4 Ms[2];
"""
SUM = b"float4 main() : COLOR { return B + Bs[1] + I + Is[1] + F + Fs[1] + V + Vs[1] + M[3] + Ms[1][3]; }"
EFFECT = b"""
    shared float Shared;
    float Unused < string Note = "hello"; >;
    string Title = "first";
    texture Picture;
    float4 Place(float4 place : POSITION) : POSITION { return place; }
    float4 Paint() : COLOR { return V; }
    VertexShader Placer = compile vs_2_0 Place();
    PixelShader Painter = compile ps_2_0 Paint();
    technique First { pass Only { VertexShader = (Placer); PixelShader = (Painter); CullMode = None; } }
    technique Second { pass { } }
"""
FIRST, SECOND = D3DXMATRIX(*range(16)), D3DXMATRIX(*range(16, 32))


def compiled(source, profile, *, defines=None, include=None):
    code, table = Com("ID3DXBuffer"), Com("ID3DXConstantTable")
    d3dx9.D3DXCompileShader(source, len(source), defines, include, b"main", profile, 0, code.out, None, table.out)
    return code, table


def new_effect(device, source=PARAMETERS + EFFECT, pool=None):
    return made("ID3DXEffect", d3dx9.D3DXCreateEffect, device, source, len(source), None, None, 0, pool, OUT, None)


def settings():
    """Each setter with its arguments, and the first of the floats that the parameter's last element then holds."""
    pointers = (c_void_p * 2)(addressof(FIRST), addressof(SECOND))
    matrices = (D3DXMATRIX * 2)(FIRST, SECOND)
    return [
        ("Bool", b"B", [1], [1]),
        ("BoolArray", b"Bs", [dwords(0, 1), 2], [1]),
        ("Int", b"I", [-3], [-3]),
        ("IntArray", b"Is", [(c_int32 * 2)(4, -5), 2], [-5]),
        ("Float", b"F", [0.5], [0.5]),
        ("FloatArray", b"Fs", [floats(6, 7), 2], [7]),
        ("Vector", b"V", [floats(1, 2, 3, 4)], [1, 2, 3, 4]),
        ("VectorArray", b"Vs", [floats(*range(8)), 2], [4, 5, 6, 7]),
        ("Matrix", b"M", [byref(FIRST)], [0, 1, 2, 3]),
        ("MatrixTranspose", b"M", [byref(FIRST)], [0, 4, 8, 12]),
        ("MatrixArray", b"Ms", [matrices, 2], [16, 17, 18, 19]),
        ("MatrixTransposeArray", b"Ms", [matrices, 2], [16, 20, 24, 28]),
        ("MatrixPointerArray", b"Ms", [pointers, 2], [16, 17, 18, 19]),
        ("MatrixTransposePointerArray", b"Ms", [pointers, 2], [16, 20, 24, 28]),
    ]


def check_constants(table, front, register):
    """``front`` is what goes before a handle, and ``register`` reads one."""

    def held(name):
        description = got(C_STRUCTS["D3DXCONSTANT_DESC"], table.GetConstantDesc, name, OUT, byref(c_uint32(1)))
        assert description.Name == name
        return register(description.RegisterIndex + description.RegisterCount // 2 * (description.Elements == 2))

    for setter, name, values, expected in [*settings(), ("Value", b"V", [floats(9, 8, 7, 6), 16], [9, 8, 7, 6])]:
        getattr(table, f"Set{setter}")(*front, table.GetConstantByName(None, name), *values)
        assert held(name)[: len(expected)] == expected, setter
    table.SetDefaults(*front)
    assert held(b"F")[0] == 4 and got(C_STRUCTS["D3DXCONSTANTTABLE_DESC"], table.GetDesc).Constants == 10
    assert table.GetConstant(None, 9) and not table.GetConstant(None, 10) and not table.GetConstantByName(None, b"no")
    assert table.GetConstantElement(b"Vs", 1).value == table.GetConstantByName(None, b"Vs[1]").value
    assert got(c_uint32, table.GetConstantDesc, b"V", None) == 1


@once
def test_constant_tables_and_texture_shaders():
    device, (code, table) = new_device(), compiled(PARAMETERS + SUM, b"ps_2_0")
    check_constants(table, [device], lambda at: list(got(c_float * 4, device.GetPixelShaderConstantF, at, OUT, 1)))
    function, found, size = code.GetBufferPointer(), c_void_p(), c_uint32()
    d3dx9.D3DXFindShaderComment(function, MAKEFOURCC(*"CTAB"), byref(found), byref(size))
    assert string_at(found, size.value) == contents(table) and string_at(found.value - 4, 4) == b"CTAB"
    d3dx9.D3DXFindShaderComment(function, MAKEFOURCC(*"NONE"), byref(found), None, gives=S_FALSE)
    assert contents(made("ID3DXConstantTable", d3dx9.D3DXGetShaderConstantTable, function)) == contents(table)
    assert contents(made("ID3DXConstantTable", d3dx9.D3DXGetShaderConstantTableEx, function, 0)) == contents(table)

    code, _ = compiled(PARAMETERS + SUM, b"tx_1_0")
    shader = made("ID3DXTextureShader", d3dx9.D3DXCreateTextureShader, code.GetBufferPointer())
    assert contents(made("ID3DXBuffer", shader.GetFunction)) == contents(code)
    check_constants(
        shader,
        [],
        lambda at: list(
            (c_float * 4).from_buffer_copy(contents(made("ID3DXBuffer", shader.GetConstantBuffer)), 16 * at)
        ),
    )


@once
def test_what_a_shader_tells():
    source = b"sampler Skin : register(s2); float4 main(float2 at : TEXCOORD3) : COLOR { return tex2D(Skin, at); }"
    device, (code, table) = new_device(), compiled(source, b"ps_3_0")
    function = code.GetBufferPointer()
    assert (d3dx9.D3DXGetShaderSize(function), d3dx9.D3DXGetShaderVersion(function)) == (
        code.GetBufferSize(),
        0xFFFF0300,
    )
    assert got(c_char_p, d3dx9.D3DXGetShaderSamplers, function, OUT, None) == b"Skin"
    assert table.GetSamplerIndex(b"Skin") == 2
    assert got(D3DXSEMANTIC, d3dx9.D3DXGetShaderInputSemantics, function, OUT, None).UsageIndex == 3
    assert got(c_uint32, d3dx9.D3DXGetShaderOutputSemantics, function, None) == 1
    assert b"texld" in contents(made("ID3DXBuffer", d3dx9.D3DXDisassembleShader, function, False, None))
    assert string_at(d3dx9.D3DXGetPixelShaderProfile(device)) == b"ps_3_0"
    assert string_at(d3dx9.D3DXGetVertexShaderProfile(device)) == b"vs_3_0"


@once
def test_every_way_in_takes_macros_and_includes_and_gives_errors():
    device, folder, log = new_device(), tempfile.TemporaryDirectory(), []
    header = create_string_buffer(b"#define HALF 0.5\n")

    @CFUNCTYPE(c_uint32, c_void_p, c_uint32, c_char_p, c_void_p, POINTER(c_void_p), POINTER(c_uint32))
    def open_include(this, kind, name, parent, data, size):
        data[0], size[0] = addressof(header), len(header.value)
        return 0 if name == b"half.h" else E_FAIL

    include = implemented(open_include, CFUNCTYPE(c_int32, c_void_p, c_void_p)(lambda _, data: log.append(data) or 0))
    defines = (c_char_p * 4)(b"ONE", b"1", None, None)
    assembly, effect = b"ps_2_0\ndef c0, ONE, HALF, 0, 0\nmov oC0, c0", b"float F = ONE + HALF; technique T { pass {} }"
    shader = b"float4 main() : COLOR { return ONE + HALF; }"
    for name, ex, source, front, middle, back in [
        ("AssembleShader", "", assembly, [], [0], []),
        ("PreprocessShader", "", shader, [], [], []),
        ("CompileShader", "", shader, [], [b"main", b"ps_2_0", 0], [None]),
        ("CreateEffect", "", effect, [device], [0, None], []),
        ("CreateEffect", "Ex", effect, [device], [None, 0, None], []),
        ("CreateEffectCompiler", "", effect, [], [0], []),
    ]:
        for included, gives in [(b"half.h", 0), (b"other.h", D3DXERR_INVALIDDATA)]:
            text, path = b'#include "%s"\n%s' % (included, source), f"{folder.name}/source"
            Path(path).write_bytes(text)
            for suffix, *given in [
                (ex, text, len(text)),
                (f"FromFile{ex}A", os.fsencode(path)),
                (f"FromFile{ex}W", path),
            ]:
                result, errors = c_void_p(1), Com("ID3DXBuffer")
                values = *front, *given, defines, include, *middle, byref(result), errors.out, *back
                getattr(d3dx9, f"D3DX{name}{suffix}")(*values, gives=gives)
                assert (not result and b"other.h" in contents(errors)) if gives else (result and not errors.address)
    assert log == [addressof(header)] * 18
    folder.cleanup()


@once
def test_an_effects_values():
    device = new_device()
    effect = new_effect(device)
    for setter, name, values, _ in settings():
        getattr(effect, f"Set{setter}")(effect.GetParameterByName(None, name), *values)
        getter, value = getattr(effect, f"Get{setter}"), getattr(values[0], "_obj", values[0])
        if "Pointer" in setter:
            back = (D3DXMATRIX * 2)()
            getter(name, (c_void_p * 2)(addressof(back[1]), addressof(back[0])), 2)
            assert list(back) == [SECOND, FIRST]
        elif isinstance(value, (int, float)):
            assert got(c_float if isinstance(value, float) else c_int32, getter, name) == value
        else:
            assert bytes(got(type(value), getter, name, OUT, *values[1:])) == bytes(value), setter
    effect.SetValue(b"Fs", floats(8, 9), -1)
    assert list(got(c_float * 2, effect.GetValue, b"Fs", OUT, 8)) == [8, 9]
    effect.GetValue(b"Fs", floats(0), 4, gives=D3DERR_INVALIDCALL)
    effect.SetRawValue(b"Vs", floats(5), 16, 4)
    effect.SetArrayRange(b"Vs", 0, 1)
    assert got(D3DXVECTOR4, effect.GetVector, effect.GetParameterElement(b"Vs", 1)).x == 5
    effect.SetString(b"Title", b"second")
    assert got(c_char_p, effect.GetValue, b"Title", OUT, 8) == b"second"
    effect.SetValue(b"Title", byref(c_char_p(b"third")), 8)
    assert got(c_char_p, effect.GetString, b"Title") == b"third"
    texture = made("IDirect3DTexture9", d3dx9.D3DXCreateTexture, device, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    effect.SetValue(b"Picture", texture.out, 8)
    assert (
        got(c_void_p, effect.GetTexture, b"Picture")
        == got(c_void_p, effect.GetValue, b"Picture", OUT, 8)
        == texture.address
    )
    effect.SetTexture(b"Picture", None)
    assert references(texture) == 3 and got(c_void_p, effect.GetTexture, b"Picture") is None
    assert got(c_uint32, made("IDirect3DVertexShader9", effect.GetVertexShader, b"Placer").GetFunction, None)
    assert got(c_uint32, made("IDirect3DPixelShader9", effect.GetPixelShader, b"Painter").GetFunction, None)
    effect.SetFloat(b"Missing", 1.0, gives=D3DERR_INVALIDCALL)


@once
def test_an_effects_handles():
    effect = new_effect(new_device())

    def described(noun, handle):
        return got(C_STRUCTS[f"D3DX{noun.upper()}_DESC"], getattr(effect, f"Get{noun}Desc"), handle)

    assert got(C_STRUCTS["D3DXEFFECT_DESC"], effect.GetDesc).Techniques == 2
    tint = effect.GetParameterBySemantic(None, b"TINT")
    assert tint.value == effect.GetParameter(None, 6).value and not effect.GetParameterByName(None, b"Missing")
    assert (described("Parameter", tint).Name, described("Parameter", b"F").Semantic) == (b"V", None)
    assert described("Parameter", string_at(tint)).Bytes == 16  # A binding may have declared it as an LPCSTR.
    note = effect.GetAnnotationByName(b"Unused", b"Note")
    assert note.value == effect.GetAnnotation(b"Unused", 0).value and got(c_char_p, effect.GetString, note) == b"hello"
    first, second = effect.GetTechnique(0), effect.GetTechniqueByName(b"Second")
    assert described("Technique", first).Name == b"First" and effect.GetCurrentTechnique().value == first.value
    assert got(c_void_p, effect.FindNextValidTechnique, first) == second.value
    effect.FindNextValidTechnique(second, byref(c_void_p()), gives=S_FALSE)
    assert effect.GetPass(first, 0).value == effect.GetPassByName(first, b"Only").value
    function = c_void_p(described("Pass", effect.GetPass(first, 0)).pPixelShaderFunction)
    assert d3dx9.D3DXGetShaderVersion(function) == 0xFFFF0200
    assert (effect.IsParameterUsed(tint, first), effect.IsParameterUsed(tint, second)) == (1, 0)

    source = PARAMETERS + EFFECT
    effect = made("ID3DXEffectCompiler", d3dx9.D3DXCreateEffectCompiler, source, len(source), None, None, 0, OUT, None)
    paint = effect.GetFunctionByName(b"Paint")
    assert described("Function", paint).Name == b"Paint" and effect.GetFunction(1).value == paint.value
    effect.SetLiteral(b"F", True)
    assert got(c_int32, effect.GetLiteral, b"F") == 1
    assert (
        contents(made("ID3DXBuffer", effect.CompileShader, paint, b"ps_2_0", 0, OUT, None, None))[:4] == b"\0\2\xff\xff"
    )
    binary = contents(made("ID3DXBuffer", effect.CompileEffect, 0, OUT, None))
    listing = made("ID3DXBuffer", d3dx9.D3DXDisassembleEffect, new_effect(new_device(), binary), False)
    assert b"technique First" in contents(listing)


@once
def test_drawing_with_an_effect():
    device, pool = new_device(), made("ID3DXEffectPool", d3dx9.D3DXCreateEffectPool)
    effect = new_effect(device, pool=pool)
    assert (got(c_void_p, effect.GetPool), got(c_void_p, effect.GetDevice)) == (pool.address, device.address)
    assert got(c_void_p, effect.QueryInterface, byref(IID_ID3DXEffect)) == effect.address
    made("ID3DXEffect", effect.CloneEffect, device).SetFloat(b"Shared", 3.0)
    assert got(c_float, effect.GetFloat, b"Shared") == 3
    handles = len(objects.handles)
    effect.BeginParameterBlock()
    effect.SetVector(b"V", floats(0, 1, 0, 1))
    block = effect.EndParameterBlock()
    effect.SetVector(b"V", floats(1, 0, 0, 1))
    effect.OnLostDevice(), effect.OnResetDevice(), effect.ValidateTechnique(b"First"), effect.SetTechnique(b"First")
    device.BeginScene()
    assert got(c_uint32, effect.Begin, OUT, 0) == 1
    effect.BeginPass(0)
    effect.ApplyParameterBlock(block)
    effect.CommitChanges()
    device.SetFVF(D3DFVF_XYZ)
    device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, floats(-1, -1, 0, 3, -1, 0, -1, 3, 0), 12)
    effect.EndPass(), effect.End(), device.EndScene(), effect.DeleteParameterBlock(block)
    assert picture(device)[8][8] == 0xFF00FF00 and len(objects.handles) == handles
    effect.ApplyParameterBlock(block, gives=D3DERR_INVALIDCALL)


@once
def test_a_state_manager_of_the_applications_own():
    source = b"""
        texture Picture; int4 Count = 2; bool Flag = true; float4 Tint = 0.5;
        technique T { pass {
            ViewTransform = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}; MaterialPower = 3;
            LightRange[1] = 9; LightEnable[1] = true; FogStart = 0.5; Texture[2] = (Picture); ColorOp[1] = Add;
            AddressU[3] = Clamp; PatchSegments = 0.25; FVF = 2; VertexShader = NULL; PixelShader = NULL;
            VertexShaderConstantF[4] = (Tint); VertexShaderConstantI[5] = (Count); VertexShaderConstantB[6] = (Flag);
            PixelShaderConstantF[4] = (Tint); PixelShaderConstantI[5] = (Count); PixelShaderConstantB[6] = (Flag);
        } }
    """
    device, log = new_device(), {}
    effect, rows = new_effect(device, source), table()["ID3DXEffectStateManager"]

    def method(row):
        pointees = {"float": c_float, "int": c_int32, "uint": c_uint32, "D3DLIGHT9": D3DLIGHT9}
        pointees |= {"D3DMATRIX": D3DMATRIX, "D3DMATERIAL9": D3DMATERIAL9}
        types = [
            (POINTER if each.direction else lambda x: x)(pointees.get(each.kind, c_void_p)) for each in row.parameters
        ]

        def note(this, *values):
            copies = (
                type(each.contents).from_buffer_copy(each.contents) if hasattr(each, "contents") else each
                for each in values
            )
            log[row.name] = [getattr(each, "value", each) for each in copies]
            return 0

        return CFUNCTYPE(c_int32, c_void_p, *types)(note)

    texture = made("IDirect3DTexture9", d3dx9.D3DXCreateTexture, device, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    manager = implemented(*map(method, rows))
    effect.SetTexture(b"Picture", texture)
    effect.SetStateManager(manager)
    assert got(c_void_p, effect.GetStateManager) == cast(manager, c_void_p).value
    effect.Begin(None, 0), effect.BeginPass(0), effect.EndPass(), effect.End(), effect.SetStateManager(None)
    assert log.keys() == {row.name for row in rows[1:]}
    assert (log["SetTransform"][1]._22, log["SetMaterial"][0].Power, log["SetLight"][1].Range) == (6, 3, 9)
    assert (log["SetRenderState"], log["SetNPatchMode"]) == ([D3DRS_FOGSTART, 0x3F000000], [0.25])
    assert (log["SetTexture"], log["SetPixelShader"]) == ([2, texture.address], [None])
    constants = [log[f"SetVertexShaderConstant{letter}"] for letter in "FIB"]
    assert constants == [[4, 0.5, 1], [5, 2, 1], [6, 1, 1]]


def test_a_constant_in_two_register_sets_fills_only_the_descriptions_that_fit():
    source = b"bool B; float4 main(float4 p : POSITION) : POSITION { [branch] if (B) p = sin(p); return p + B; }"
    _, table = compiled(source, b"vs_3_0")
    descriptions, count = (C_STRUCTS["D3DXCONSTANT_DESC"] * 2)(), c_uint32(1)
    table.GetConstantDesc(b"B", descriptions, byref(count))
    assert (count.value, descriptions[0].Name, descriptions[1].Name) == (2, b"B", None)
    table.GetConstantDesc(b"B", descriptions, byref(count))
    assert {each.RegisterSet for each in descriptions} == {D3DXRS_BOOL, D3DXRS_FLOAT4}


def test_an_include_is_told_which_file_includes_it():
    files, parents = {b"a.h": create_string_buffer(b'#include "b.h"'), b"b.h": create_string_buffer(b"text")}, []

    @CFUNCTYPE(c_int32, c_void_p, c_uint32, c_char_p, c_void_p, POINTER(c_void_p), POINTER(c_uint32))
    def open_include(this, kind, name, parent, data, size):
        data[0], size[0] = addressof(files[name]), len(files[name].value)
        parents.append((kind, parent))
        return 0

    include = implemented(open_include, CFUNCTYPE(c_int32, c_void_p, c_void_p)(lambda *_: 0))
    text = made("ID3DXBuffer", d3dx9.D3DXPreprocessShader, b"#include <a.h>", 14, None, include, OUT, None)
    assert b"text" in contents(text) and parents == [(D3DXINC_SYSTEM, None), (D3DXINC_LOCAL, addressof(files[b"a.h"]))]


def test_every_row_is_called():
    sections = "ID3DXEffect", "ID3DXEffectCompiler", "ID3DXConstantTable", "ID3DXTextureShader"
    assert_covers(globals(), "d3dx9", *sections, functions=lambda name: "Effect" in name or "Shader" in name)
